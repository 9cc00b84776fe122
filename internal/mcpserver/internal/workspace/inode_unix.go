//go:build unix

package workspace

import "syscall"

func (w *Workspace) statInode(file fileEntry) (id inode, linkCount int) {
	stat, ok := file.info.Sys().(*syscall.Stat_t)
	if !ok {
		return inode{}, 1
	}
	return inode{uint64(stat.Dev), stat.Ino}, int(stat.Nlink) //nolint:unconvert // the types differ by platform
}
