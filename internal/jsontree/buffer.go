package jsontree

// hugePageSize is the size of a transparent huge page on most Linux systems.
const hugePageSize = 2 << 20

// NewBuffer returns an empty buffer for up to capacity bytes of a document. Page faults cost more than
// copying does, so the part after the first hugePageSize bytes uses huge pages where the system has them.
func NewBuffer(capacity int) []byte {
	buffer := make([]byte, capacity)
	if capacity >= 2*hugePageSize {
		adviseHugePages(buffer[hugePageSize:])
	}
	return buffer[:0]
}
