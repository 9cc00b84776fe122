package workspace

import "syscall"

func (w *Workspace) statInode(entry fileEntry) (id inode, linkCount int) {
	file, err := w.root.Open(entry.path)
	if err != nil {
		return inode{}, 1 // reading it fails as well
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return inode{}, 1 // a file system without hard links
	}
	return inode{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}, int(info.NumberOfLinks)
}
