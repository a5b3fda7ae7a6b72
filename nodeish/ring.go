package nodeish

// A ring is a FIFO queue. An item keeps its position, which no other ever has.
type ring[T any] struct {
	slots      []T    // a power of two of them
	head, tail uint64 // positions
}

const smallestRing = 64

func (q *ring[T]) empty() bool { return q.head == q.tail }

func (q *ring[T]) at(position uint64) *T { return &q.slots[position&uint64(len(q.slots)-1)] }

func (q *ring[T]) push(item T) {
	if q.tail-q.head == uint64(len(q.slots)) {
		q.grow()
	}
	q.slots[q.tail&uint64(len(q.slots)-1)] = item
	q.tail++
}

func (q *ring[T]) grow() {
	old := *q
	q.slots = make([]T, max(smallestRing, 2*len(old.slots)))
	for position := q.head; position < q.tail; position++ {
		*q.at(position) = *old.at(position)
	}
}

// trim gives back the memory that a burst needed.
func (q *ring[T]) trim() {
	if len(q.slots) > largestKeptQueue && q.empty() {
		q.slots = nil
	}
}
