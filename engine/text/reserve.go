package text

// NewDictionaryFor is NewDictionary with room for so many words, which spares it from growing.
func NewDictionaryFor(analysis Analysis, words int) *Dictionary {
	return &Dictionary{Analysis: analysis, Terms: make([]string, 0, words), ids: make(map[string]int32, words), words: make(map[string]int32, words)}
}
