package fifo

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestQueueAgreesWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue[int]
	var items []*Item[int]
	var want []int
	for range 5000 {
		switch choice := random.IntN(5); {
		case choice == 0 && len(want) > 0:
			require.Equal(t, want[0], q.First().Value)
			require.Equal(t, want[0], q.Pop())
			want = want[1:]
		case choice == 1 && len(items) > 0:
			n := max(len(items)-1-random.IntN(5), 0) // it may have left already
			q.Remove(items[n])
			want = slices.DeleteFunc(want, func(each int) bool { return each == n })
		case choice == 2:
			want = append(want, len(items))
			items = append(items, q.Push(len(items)))
		case choice == 3 && len(want) < 9:
			want = slices.Insert(want, 0, len(items))
			items = append(items, q.PushFront(len(items)))
		}
		require.True(t, slices.Equal(want, slices.Collect(q.All())))
		require.Equal(t, len(want) == 0, q.Empty())
	}
}
