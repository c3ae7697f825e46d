package link

// fifo is a queue in one slice, which it reuses.
type fifo[T any] struct {
	all  []T
	head int
}

func (f *fifo[T]) items() []T { return f.all[f.head:] }
func (f *fifo[T]) len() int   { return len(f.all) - f.head }
func (f *fifo[T]) push(v T)   { f.all = append(f.all, v) }

// drop removes the first n items. The rest move down once they are the
// smaller half, so that moving costs no more than adding did.
func (f *fifo[T]) drop(n int) {
	f.head += n
	if f.head >= f.len() {
		kept := copy(f.all, f.items())
		clear(f.all[kept:])
		f.all, f.head = f.all[:kept], 0
	}
}
