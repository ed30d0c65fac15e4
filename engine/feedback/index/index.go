// Package index is an inverted index of documents' terms and of their graphs,
// and ranks documents by any scores.
package index

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/engine/text"
	"github.com/umeval/umeval/model/collection"
)

// Index holds a collection's documents as terms: Porter stems of the words of
// two or more characters that are not stop words. Goroutines may share it.
type Index struct {
	Words []string // for each term, the shortest word that gives it

	dictionary *text.Dictionary
	tokens     [][]int32 // of each document
	starts     []int     // of each term's postings
	postings   []Posting
	peak       []float64 // each document's highest count of a term
	lengths    []float64 // each document's count of terms
	byID       []int32   // the documents in the order of their ids
	idRank     []int32   // the inverse of byID

	// Each kind of weight, and the index of pairs, is built when first needed.
	atc   func() []atcFactors
	bulk  func() []float64
	pairs struct {
		sync.Mutex
		*pairIndex
	}
}

// Posting says how often a term occurs in a document.
type Posting struct {
	Doc   int32
	Count float32
}

// New indexes documents. With stop nil it uses text.EnglishStopWords.
func New(ctx context.Context, documents []collection.Record, stop map[string]bool) (*Index, error) {
	if stop == nil {
		stop = text.EnglishStopWords()
	}
	n := len(documents)
	x := &Index{tokens: make([][]int32, n), peak: make([]float64, n), lengths: make([]float64, n)}
	x.atc, x.bulk = sync.OnceValue(x.newATC), sync.OnceValue(x.newBulk)
	parts := split(documents, parallel.Workers(n))
	each := func(do func(*part) error) error {
		return parallel.For(ctx, len(parts), func(_, i int) error { return do(&parts[i]) })
	}
	if err := each(func(p *part) error { return p.read(ctx, x, documents) }); err != nil {
		return nil, err
	}
	x.dictionary = text.NewDictionary(text.Analysis{MinLength: 2, Digits: true, Stop: stop, Stem: true}, len(parts[0].words)*3/2)
	for i := range parts { // in order, so that terms are numbered alike on any number of cores
		if err := parts[i].number(ctx, x); err != nil {
			return nil, err
		}
	}
	if err := each(func(p *part) error { return p.count(ctx, x) }); err != nil {
		return nil, err
	}
	x.starts = make([]int, len(x.Words)+1)
	for term := range x.Words {
		next := x.starts[term]
		for _, p := range parts {
			p.next[term], next = next, next+p.next[term]
		}
		x.starts[term+1] = next
	}
	x.postings = make([]Posting, x.starts[len(x.Words)])
	if err := each(func(p *part) error { return p.post(ctx, x) }); err != nil {
		return nil, err
	}
	x.orderIDs(documents)
	return x, nil
}

// part is a stretch of the documents, which one core indexes.
type part struct {
	from, to int
	words    []string // as met; until count, the part's tokens are positions here
	tokenOf  []int32  // for each of words
	next     []int    // for each term, its documents here; then where its next posting goes
}

// split parts the documents into n stretches with about as much text in each.
func split(documents []collection.Record, n int) []part {
	total := 0
	for _, d := range documents {
		total += len(d.Text)
	}
	parts := make([]part, 1, n)
	seen := 0
	for i, d := range documents {
		if seen > total*len(parts)/n {
			parts = append(parts, part{from: i})
		}
		seen += len(d.Text)
		parts[len(parts)-1].to = i + 1
	}
	return parts
}

func (p *part) read(ctx context.Context, x *Index, documents []collection.Record) error {
	places := make(map[string]int32, min(4*(p.to-p.from), 1<<16))
	place := func(word []byte) int32 {
		at, seen := places[string(word)]
		if !seen {
			at, p.words = int32(len(p.words)), append(p.words, string(word))
			places[p.words[at]] = at
		}
		return at
	}
	var tokens []int32
	for doc := p.from; doc < p.to && ctx.Err() == nil; doc++ {
		tokens = appendTokens(tokens[:0], documents[doc].Text, place)
		x.tokens[doc] = slices.Clone(tokens)
	}
	return ctx.Err()
}

func (p *part) number(ctx context.Context, x *Index) error {
	p.tokenOf = make([]int32, len(p.words))
	for i := 0; i < len(p.words) && ctx.Err() == nil; i++ {
		word := []byte(p.words[i])
		switch p.tokenOf[i] = x.dictionary.Add(word); {
		case p.tokenOf[i] < 0:
			p.tokenOf[i] = markOf(word)
		case int(p.tokenOf[i]) == len(x.Words):
			x.Words = append(x.Words, p.words[i])
		case len(word) < len(x.Words[p.tokenOf[i]]):
			x.Words[p.tokenOf[i]] = p.words[i]
		}
	}
	return ctx.Err()
}

func (p *part) count(ctx context.Context, x *Index) error {
	p.next = make([]int, len(x.Words))
	lastIn := make([]int, len(x.Words)) // one more than the last document with each term
	for doc := p.from; doc < p.to && ctx.Err() == nil; doc++ {
		for i, token := range x.tokens[doc] {
			if token == gap {
				continue
			}
			token = p.tokenOf[token]
			if x.tokens[doc][i] = token; token >= 0 && lastIn[token] != doc+1 {
				lastIn[token] = doc + 1
				p.next[token]++
			}
		}
	}
	return ctx.Err()
}

func (p *part) post(ctx context.Context, x *Index) error {
	lastIn := make([]int, len(x.Words))
	for doc := p.from; doc < p.to && ctx.Err() == nil; doc++ {
		peak, length := float32(1), 0
		for _, term := range x.tokens[doc] {
			if term < 0 {
				continue
			}
			if lastIn[term] != doc+1 {
				lastIn[term] = doc + 1
				p.next[term]++
			}
			posting := &x.postings[p.next[term]-1]
			*posting = Posting{int32(doc), posting.Count + 1}
			peak, length = max(peak, posting.Count), length+1
		}
		x.peak[doc], x.lengths[doc] = float64(peak), float64(length)
	}
	return ctx.Err()
}

func (x *Index) orderIDs(documents []collection.Record) {
	x.byID, x.idRank = make([]int32, len(documents)), make([]int32, len(documents))
	for doc := range x.byID {
		x.byID[doc] = int32(doc)
	}
	slices.SortFunc(x.byID, func(a, b int32) int { return cmp.Compare(documents[a].ID, documents[b].ID) })
	for rank, doc := range x.byID {
		x.idRank[doc] = int32(rank)
	}
}

// Size returns the number of documents.
func (x *Index) Size() int { return len(x.tokens) }

// Postings returns the documents that have a term, in order.
func (x *Index) Postings(term int32) []Posting { return x.postings[x.starts[term]:x.starts[term+1]] }

// Document returns the tokens of a document. They are shared: do not change them.
func (x *Index) Document(doc int32) []int32 { return x.tokens[doc] }

// Length returns how many terms a document has, counting repeats.
func (x *Index) Length(doc int32) float64 { return x.lengths[doc] }

// IDF returns ln(N / df), the rarity of what df of the N documents have.
func (x *Index) IDF(df int) float64 { return math.Log(float64(x.Size()) / float64(df)) }
