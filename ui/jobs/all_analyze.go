package jobs

import "github.com/umeval/umeval/ui/job"

func analyzeJobs() []job.Spec { return []job.Spec{analyzeSpec()} }
