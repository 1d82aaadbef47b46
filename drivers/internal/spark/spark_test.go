package spark

import (
	"testing"

	"github.com/ddrun/ddrun/drivers"
)

func TestClassify(t *testing.T) {
	for message, want := range map[string]drivers.Fault{
		"[DELTA_CONCURRENT_APPEND.WITHOUT_HINT] Transaction conflict detected":     {Class: drivers.Passing, Code: "DELTA_CONCURRENT_APPEND.WITHOUT_HINT"},
		"[DELTA_METADATA_CHANGED] MetadataChangedException: it changed":            {Class: drivers.Passing, Code: "DELTA_METADATA_CHANGED"},
		"io.delta.exceptions.ConcurrentDeleteReadException: files were deleted":    {Class: drivers.Passing, Code: "ConcurrentDeleteReadException"},
		"[CAST_INVALID_INPUT] The value '[DELTA_CONCURRENT_APPEND]' is not an INT": {Code: "CAST_INVALID_INPUT"},
		"something else": {},
	} {
		if got := Classify(message); got != want {
			t.Errorf("%s: got %+v, want %+v", message, got, want)
		}
	}
}
