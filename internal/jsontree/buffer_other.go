//go:build !linux

package jsontree

func adviseHugePages([]byte) {}
