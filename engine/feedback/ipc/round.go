package ipc

import (
	"context"

	"github.com/umeval/umeval/engine/feedback/index"
)

// Search is one run of a query: the model, what it made of the query, and what that retrieved.
type Search struct {
	Model *Model
	Query *Query
	Hits  []index.Hit
}

// Search runs a query, and keeps at most so many documents.
func (m *Model) Search(ctx context.Context, text string, most int) (Search, error) {
	q, err := m.Ask(ctx, text)
	if err != nil {
		return Search{}, err
	}
	scores := make([]float64, m.index.Size())
	m.Match(q.Modified, scores)
	return Search{m, q, m.index.Rank(scores, most)}, nil
}

// Round is a query run twice, with the user's judgments between the two runs.
type Round struct {
	Initial  Search
	Judged   []Judged
	Feedback Search
}

// Feed learns from judgments of the search's documents, and runs its query again.
func (s Search) Feed(ctx context.Context, judged []Judged, most int) (Round, error) {
	again, err := s.Model.Learn(s.Query, judged).Search(ctx, s.Query.Text, most)
	return Round{s, judged, again}, err
}
