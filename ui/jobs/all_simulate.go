package jobs

import "github.com/umeval/umeval/ui/job"

func simulateJobs() []job.Spec { return []job.Spec{simulateSpec(), avatarsSpec()} }
