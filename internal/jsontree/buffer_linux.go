package jsontree

import "syscall"

func adviseHugePages(buffer []byte) {
	_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // a failure affects only speed
}
