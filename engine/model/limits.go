package model

// The limits that docs/configuration.md states.
const (
	maxFileSize   = 4 << 20
	maxTokens     = 300_000 // in one file
	maxIncludes   = 10_000
	maxEntities   = 10_000
	maxEntries    = 10_000 // in one map or list
	maxDepth      = 32
	maxNameLength = 255
	maxKeyBytes   = 4*maxNameLength + 2
	maxProblems   = 200
	// These two count the whole project, with aliases and defaults written out.
	maxValues = 1_000_000
	maxText   = 64 << 20
)
