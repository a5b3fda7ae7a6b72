package nodehttp

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFieldListActsLikeAHeaderAtAnyLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list fieldList
	var model Header
	indexed := false
	for step := range 5000 {
		f := Field{fmt.Sprint([]string{"k", "K"}[random.IntN(2)], random.IntN(4*mostUnindexed)), fmt.Sprint(step)}
		switch random.IntN(4 + step/1000%2*20) { // by turns it grows and shrinks
		case 0, 1:
			require.NoError(t, list.put(f.Name, f.Value, false))
			model.Add(f.Name, f.Value)
		case 2:
			if step%2 == 0 {
				require.NoError(t, list.put(f.Name, f.Value, true))
			} else {
				require.Error(t, list.merge(Header{f, {}}, true))
				require.NoError(t, list.merge(Header{f}, true))
			}
			model.Set(f.Name, f.Value)
		default:
			list.remove("\u212a" + f.Name[1:])
			require.Equal(t, model.Has(f.Name), list.has(f.Name))
			list.remove(f.Name)
			model.Del(f.Name)
		}
		require.True(t, slices.Equal(model, list.header()), step)
		require.LessOrEqual(t, len(list.fields), 2*len(model)+1)
		indexed = indexed || list.index != nil
	}
	require.True(t, indexed)
}
