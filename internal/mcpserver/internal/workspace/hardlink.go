package workspace

import "context"

// An inode identifies a file independently of its paths.
type inode struct{ device, number uint64 }

// hasHiddenLink reports whether file may be a hard link to a hidden file. No system call lists a file's
// links, so the number of visible ones is compared with its link count.
func (w *Workspace) hasHiddenLink(file fileEntry) bool {
	id, linkCount := w.statInode(file)
	return linkCount > 1 && w.visibleLinkCounts()[id] < linkCount
}

func (w *Workspace) countVisibleLinks() map[inode]int {
	counts := map[inode]int{}
	for _, path := range w.walkFiles(context.Background(), ".") {
		if file, ok := w.statIfVisible(path); ok {
			id, _ := w.statInode(file)
			counts[id]++
		}
	}
	return counts
}
