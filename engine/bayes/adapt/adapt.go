// Package adapt compares four ways to model a user with a Bayesian network
// (after Jameson and Wittig 2001): one model for everybody, one learned from each
// user alone, one with a hidden trait for each user, and one whose every row adapts
// at the rate that the differences between users call for.
package adapt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/umeval/umeval/engine/bayes"
	"github.com/umeval/umeval/engine/bayes/learn"
	"github.com/umeval/umeval/model/network"
)

// Model is a way to model a user.
type Model string

// The models.
const (
	General       Model = "general"       // learned from other users, and never changed
	Individual    Model = "individual"    // learned from this user alone
	Parameterized Model = "parameterized" // each table has a hidden parent that is constant for a user
	Differential  Model = "differential"  // starts as the general one; each row adapts at its own rate
)

// Models returns every model.
func Models() []Model { return []Model{General, Individual, Parameterized, Differential} }

// Config says what to compare, and how.
type Config struct {
	Models      []Model
	Folds       int          // by user; bayes.EachUser leaves one out at a time
	Levels      int          // of the parameterized model's hidden parent
	Refinements int          // EM updates of those levels, after grouping users by quantiles
	Learning    learn.Config // of the general model, if it has signs or cases are incomplete
}

// Default returns the usual settings.
func Default() Config {
	c := Config{Models: Models(), Folds: 10, Levels: 3, Learning: learn.Default()}
	c.Learning.Restarts = 3
	return c
}

// Validate reports a setting that is out of range.
func (c Config) Validate() error {
	for i, m := range c.Models {
		if !slices.Contains(Models(), m) || slices.Contains(c.Models[:i], m) {
			return fmt.Errorf("the model %q is unknown or named twice; choose from general, individual, parameterized, differential", m)
		}
	}
	switch {
	case len(c.Models) == 0:
		return errors.New("no model is named; choose from general, individual, parameterized, differential")
	case c.Levels < 2 || c.Levels > 64:
		return fmt.Errorf("levels is %d; give from 2 to 64", c.Levels)
	case c.Refinements < 0 || c.Refinements > 1000:
		return fmt.Errorf("refinements is %d; give from 0 to 1000", c.Refinements)
	}
	return c.Learning.Validate()
}

// Fit is the offline half of Wittig's Figure 1. It returns the general model of
// some users, with an equivalent sample size for every row.
func Fit(ctx context.Context, n *network.Network, users []network.User, c Config) (*network.Network, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if len(users) < 2 {
		return nil, errors.New("adaptation rates come from the differences between users; give the data of at least two to learn from")
	}
	t, err := train(ctx, n, users, everyVariable(n), c.Learning)
	if err != nil {
		return nil, err
	}
	return t.general(), nil
}

// Session is a model adapted to one user.
type Session struct {
	Network *network.Network
	// The quadratic loss of each scored observation, by the model as it was and as it adapted.
	Unadapted, Adapted []float64
}

// Continue is the online half. It adapts a model with equivalent sample sizes to
// a user's cases, and scores the targets before each update. Adapting to cases in
// two goes gives exactly the model that one go does.
func Continue(ctx context.Context, model *network.Network, targets []int, user network.User) (Session, error) {
	if !slices.ContainsFunc(model.Variables, func(x network.Variable) bool { return x.ESS != nil }) {
		return Session{}, errors.New("the model has no adaptation rates; give one that bn adapt saved, or learn from this one with --network")
	}
	if owner := model.History.User; owner != "" && user.Name != "" && owner != user.Name {
		return Session{}, fmt.Errorf("the model is adapted to user %q, but the data are user %q's; start from the general model, or give that user's own", owner, user.Name)
	}
	w, adapting := newWalker(model, everyVariable(model), targets), newCounting(model)
	scores, err := w.walk(ctx, user.Cases, []adapter{fixed{newCounting(model)}, adapting})
	if err != nil {
		return Session{}, err
	}
	adapted := bayes.WithParameters(model, adapting.theta)
	for v, sizes := range adapting.sizes {
		adapted.Variables[v].ESS = sizes
	}
	adapted.History = model.History
	if adapted.History.Observations += len(user.Cases); user.Name != "" {
		adapted.History.User = user.Name
	}
	return Session{adapted, scores.losses[0], scores.losses[1]}, nil
}

func everyVariable(n *network.Network) []int {
	all := make([]int, len(n.Variables))
	for v := range all {
		all[v] = v
	}
	return all
}
