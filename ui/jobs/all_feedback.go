package jobs

import "github.com/umeval/umeval/ui/job"

func feedbackJobs() []job.Spec { return []job.Spec{feedbackSpec()} }
