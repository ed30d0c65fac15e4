package jobs

import "github.com/umeval/umeval/ui/job"

func designJobs() []job.Spec { return []job.Spec{powerSpec(), assignSpec(), reviewSpec()} }
