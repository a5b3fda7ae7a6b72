package nodehttp

// A fieldKind names a field that this package acts on.
type fieldKind uint8

const (
	otherField fieldKind = iota
	lengthField
	hostField
	dateField
	expectField
	// The rest are hop-by-hop.
	encodingField
	connectionField
	keepAliveField
	otherHopField
)

func (k fieldKind) hopByHop() bool { return k >= encodingField }

func (k fieldKind) frames() bool { return k == lengthField || k == encodingField }

var knownFields = [...]struct {
	name string
	kind fieldKind
}{
	{}, {"Content-Length", lengthField}, {"Host", hostField}, {"Date", dateField}, {"Expect", expectField},
	{"Transfer-Encoding", encodingField}, {"Connection", connectionField}, {"Keep-Alive", keepAliveField},
	{"Upgrade", otherHopField}, {"TE", otherHopField}, {"Proxy-Connection", otherHopField},
	{"Proxy-Authenticate", otherHopField}, {"Proxy-Authorization", otherHopField},
}

// candidates finds a known field by its name's length and first letter, which tell
// them all apart.
var candidates = func() (index [32][32]uint8) {
	for i, known := range knownFields[1:] {
		index[len(known.name)][known.name[0]%32] = uint8(i + 1)
	}
	return index
}()

func kindOf(name string) fieldKind {
	if name == "" {
		return otherField
	}
	if i := candidates[len(name)&31][name[0]&31]; i != 0 && sameName(name, knownFields[i].name) {
		return knownFields[i].kind
	}
	return otherField
}
