// Package jobs holds everything that umeval can be asked to do: for each job,
// its settings, how it reads its inputs and calls the engine, and its Page.
package jobs

import (
	"slices"

	"github.com/umeval/umeval/ui/job"
)

// All returns every job, in the order of the panes.
func All() []job.Spec {
	return slices.Concat(designJobs(), simulateJobs(), metricsJobs(), analyzeJobs(), feedbackJobs(), networksJobs())
}

// Groups describes the first word of each job whose name has two.
func Groups() map[string]string {
	return map[string]string{"bn": "Bayesian-network user models"}
}
