package jobs

import "github.com/umeval/umeval/ui/job"

func networksJobs() []job.Spec {
	return []job.Spec{bnQuerySpec(), bnLearnSpec(), bnAdaptSpec(), bnStructureSpec(), bnRecognizeSpec()}
}
