package dns

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"net/netip"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/idna"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// The types of record that dnsmessage leaves as bytes.
const (
	typeNAPTR dnsmessage.Type = 35
	typeTLSA  dnsmessage.Type = 52
	typeCAA   dnsmessage.Type = 257
)

var errBadRecord = errors.New("the record is malformed")

func (b binding) encodeQuery(a host.Args) goja.Value {
	query, err := encodeQuery(a.String(0), dnsmessage.Type(a.Int(1, 0, 65535)))
	if err != nil {
		return nil
	}
	return b.ArrayBuffer(query)
}

func encodeQuery(text string, kind dnsmessage.Type) (query []byte, err error) {
	if utf8.RuneCountInString(text) != len(text) {
		if text, err = idna.New(idna.MapForLookup(), idna.StrictDomainName(false)).ToASCII(text); err != nil {
			return nil, err
		}
	}
	name, err := dnsmessage.NewName(strings.TrimSuffix(text, ".") + ".")
	if err != nil {
		return nil, err
	}
	var id [2]byte
	_, _ = rand.Read(id[:]) // it cannot fail
	return (&dnsmessage.Message{
		Header:    dnsmessage.Header{ID: binary.BigEndian.Uint16(id[:]), RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: name, Type: kind, Class: dnsmessage.ClassINET}},
	}).Pack()
}

func (b binding) decodeReply(a host.Args) goja.Value {
	var asked, reply dnsmessage.Parser
	sent, want, err := start(&asked, a.Bytes(0))
	b.Throw(err)
	header, got, err := start(&reply, a.Bytes(1))
	if err != nil || !header.Response || header.ID != sent.ID ||
		got.Type != want.Type || got.Class != want.Class || !strings.EqualFold(got.Name.String(), want.Name.String()) {
		return nil
	}
	return b.VM.NewArray(int(header.RCode), header.Truncated, b.records(&reply))
}

// start reads a message up to its answers.
func start(p *dnsmessage.Parser, message []byte) (header dnsmessage.Header, question dnsmessage.Question, err error) {
	if header, err = p.Start(message); err != nil {
		return header, question, err
	}
	if question, err = p.Question(); err != nil {
		return header, question, err
	}
	return header, question, p.SkipAllQuestions()
}

// records returns the answers, or undefined if one is malformed.
func (b binding) records(p *dnsmessage.Parser) goja.Value {
	answers, err := p.AllAnswers()
	if err != nil {
		return goja.Undefined()
	}
	var records []any
	for _, answer := range answers {
		fields, err := b.fields(answer.Body)
		if err != nil {
			return goja.Undefined()
		}
		if answer.Header.Class == dnsmessage.ClassINET {
			records = append(records, b.VM.NewArray(int(answer.Header.Type), answer.Header.TTL, b.VM.NewArray(fields...)))
		}
	}
	return b.VM.NewArray(records...)
}

// fields returns a record's data in the order of the wire.
func (b binding) fields(body dnsmessage.ResourceBody) (fields []any, err error) {
	switch r := body.(type) {
	case *dnsmessage.AResource:
		fields = []any{netip.AddrFrom4(r.A).String()}
	case *dnsmessage.AAAAResource:
		fields = []any{netip.AddrFrom16(r.AAAA).String()}
	case *dnsmessage.CNAMEResource:
		fields = []any{plain(r.CNAME)}
	case *dnsmessage.NSResource:
		fields = []any{plain(r.NS)}
	case *dnsmessage.PTRResource:
		fields = []any{plain(r.PTR)}
	case *dnsmessage.MXResource:
		fields = []any{r.Pref, plain(r.MX)}
	case *dnsmessage.SRVResource:
		fields = []any{r.Priority, r.Weight, r.Port, plain(r.Target)}
	case *dnsmessage.SOAResource:
		fields = []any{plain(r.NS), plain(r.MBox), r.Serial, r.Refresh, r.Retry, r.Expire, r.MinTTL}
	case *dnsmessage.TXTResource:
		for _, text := range r.TXT {
			fields = append(fields, latin1([]byte(text)))
		}
	case *dnsmessage.UnknownResource:
		return b.rawFields(r.Type, r.Data)
	}
	return fields, nil
}

func (b binding) rawFields(kind dnsmessage.Type, data cryptobyte.String) ([]any, error) {
	var first, second, third uint8
	var tag cryptobyte.String
	switch {
	case kind == typeNAPTR:
		return naptrFields(data)
	case kind == typeCAA && data.ReadUint8(&first) && data.ReadUint8LengthPrefixed(&tag):
		return []any{first, latin1(tag), latin1(data)}, nil
	case kind == typeTLSA && data.ReadUint8(&first) && data.ReadUint8(&second) && data.ReadUint8(&third):
		return []any{first, second, third, b.ArrayBuffer(data)}, nil
	case kind == typeCAA || kind == typeTLSA:
		return nil, errBadRecord
	}
	return nil, nil
}

// naptrFields relies on RFC 3403, by which the replacement's name is not compressed.
func naptrFields(data cryptobyte.String) ([]any, error) {
	var order, preference uint16
	if !data.ReadUint16(&order) || !data.ReadUint16(&preference) {
		return nil, errBadRecord
	}
	var texts []string
	for !data.Empty() {
		var text cryptobyte.String
		if !data.ReadUint8LengthPrefixed(&text) {
			return nil, errBadRecord
		}
		texts = append(texts, latin1(text))
	}
	if len(texts) < 4 || texts[len(texts)-1] != "" {
		return nil, errBadRecord
	}
	return []any{order, preference, texts[0], texts[1], texts[2], strings.Join(texts[3:len(texts)-1], ".")}, nil
}

func plain(name dnsmessage.Name) string {
	return strings.TrimSuffix(latin1(name.Data[:name.Length]), ".")
}

func latin1(p []byte) string {
	runes := make([]rune, len(p))
	for i, c := range p {
		runes[i] = rune(c)
	}
	return string(runes)
}
