package loader

// The properties of strings, as the grammar of Unicode's Technical Standard 51 derives them
// from those of characters. Flags and joined sequences are lists there, which neither Go nor
// goja has, so here each that is well formed matches, also one that Unicode does not recommend.
const (
	emojiAlone    = `(?:(?![\u{1F1E6}-\u{1F1FF}])\p{Emoji_Presentation})`
	emojiSelected = `(?![\p{Emoji_Presentation}#*0-9])\p{Emoji}\uFE0F`
	emojiKeycap   = `[#*0-9]\uFE0F\u20E3`
	emojiModified = `\p{Emoji_Modifier_Base}\p{Emoji_Modifier}`
	emojiFlag     = `[\u{1F1E6}-\u{1F1FF}]{2}`
	emojiTagged   = `\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}`
	emojiPart     = `(?:` + emojiModified + `|` + emojiSelected + `|` + emojiAlone + `)`
	emojiJoined   = emojiPart + `(?:\u200D` + emojiPart + `)+`
)

// stringProperty returns the set that an escape such as \p{RGI_Emoji} stands for.
func stringProperty(escape string) (s set, ok bool) {
	switch escape {
	case `\p{RGI_Emoji}`:
		s = set{pattern: emojiAlone, texts: []string{emojiJoined, emojiTagged, emojiKeycap, emojiFlag, emojiModified, emojiSelected}}
	case `\p{Basic_Emoji}`:
		s = set{pattern: emojiAlone, texts: []string{emojiSelected}}
	case `\p{Emoji_Keycap_Sequence}`:
		s.texts = []string{emojiKeycap}
	case `\p{RGI_Emoji_Modifier_Sequence}`:
		s.texts = []string{emojiModified}
	case `\p{RGI_Emoji_Flag_Sequence}`:
		s.texts = []string{emojiFlag}
	case `\p{RGI_Emoji_Tag_Sequence}`:
		s.texts = []string{emojiTagged}
	case `\p{RGI_Emoji_ZWJ_Sequence}`:
		s.texts = []string{emojiJoined}
	}
	return s, s.texts != nil
}
