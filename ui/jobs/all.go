// Package jobs holds everything that umeval can be asked to do: for each job,
// its settings, how it reads its inputs and calls the engine, and its Page.
package jobs

import "github.com/umeval/umeval/ui/job"

// All returns every job, in the order of the panes.
func All() []job.Spec {
	return []job.Spec{
		powerSpec(), assignSpec(), reviewSpec(),
		simulateSpec(), avatarsSpec(),
		usersSpec(), scoreSpec(), compareSpec(),
		analyzeSpec(),
		feedbackSpec(),
		bnQuerySpec(), bnLearnSpec(), bnAdaptSpec(), bnStructureSpec(), bnRecognizeSpec(),
	}
}

// Groups describes the first word of each job whose name has two.
func Groups() map[string]string {
	return map[string]string{"bn": "Bayesian-network user models"}
}
