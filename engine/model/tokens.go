package model

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"
)

const backslashProblem = "a backslash in double quotes starts an escape; put the value in single quotes"

var doubleQuoted = regexp.MustCompile(`"([^"\\]|\\.)*"`)

var badEscape = regexp.MustCompile(`\\(x[[:xdigit:]]?|u[[:xdigit:]]{0,3}|U[[:xdigit:]]{0,7})[^[:xdigit:]]`)

// readable refuses what the YAML library would misread without a word: it drops a tab inside a
// value, takes any characters for the digits of an escape, and stops at an empty document.
func (b *builder) readable(file, text string, tokens token.Tokens) bool {
	// A token's own text leaves out the digits of an escape, so those are judged by line.
	suspect := map[int]bool{}
	for i, line := range strings.Split(text, "\n") {
		if strings.Contains(line, `\`) {
			suspect[i+1] = slices.ContainsFunc(doubleQuoted.FindAllString(strings.ReplaceAll(line, `\\`, ""), -1), badEscape.MatchString)
		}
	}
	var previous token.Type
	for _, t := range tokens {
		at, origin := position{file, t.Position.Line}, strings.TrimSpace(t.Origin)
		plain := t.Type == token.StringType && previous != token.LiteralType && previous != token.FoldedType
		quoted := t.Type == token.DoubleQuoteType
		switch {
		case (plain || quoted) && innerTab.MatchString(origin):
			b.fail(at, `a value holds a tab; use a space, "\t" in double quotes, or a | block`)
		case quoted && suspect[at.line]:
			b.fail(at, backslashProblem)
		case t.Type == token.DocumentHeaderType && previous == token.DocumentHeaderType:
			b.fail(at, "a second YAML document starts here; remove this ---")
		default:
			if t.Type != token.CommentType {
				previous = t.Type
			}
			continue
		}
		return false
	}
	return true
}

// A tab that only indents a value's next line is folded away, as it should be.
var innerTab = regexp.MustCompile(`\S *\t[ \t]*\S`)

// withinLimits looks at the tokens, since the parser's time grows with the square of both the
// depth and the length of a map.
func (b *builder) withinLimits(file string, tokens token.Tokens) bool {
	type block struct{ column, entries int }
	var blocks []block
	flow := 0
	for i, t := range tokens {
		at := position{file, t.Position.Line}
		if i == maxTokens {
			b.fail(at, "the file has more than the limit of %d keys, values and marks; split it with include", maxTokens)
			return false
		}
		isKey := t.NextType() == token.MappingValueType || t.PreviousType() == token.MappingKeyType
		if isKey && len(t.Value) > maxKeyBytes {
			b.fail(at, "a key is longer than the limit of %d characters; shorten it", maxNameLength)
			return false
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow = max(flow-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if flow > 0 {
				break
			}
			column := t.Position.Column
			if t.Type == token.MappingValueType && t.Prev != nil {
				column = t.Prev.Position.Column
			}
			for len(blocks) > 0 && blocks[len(blocks)-1].column > column {
				blocks = blocks[:len(blocks)-1]
			}
			if len(blocks) == 0 || blocks[len(blocks)-1].column < column {
				blocks = append(blocks, block{column: column})
			}
			last := &blocks[len(blocks)-1]
			if last.entries++; !b.fewEnough(at, last.entries) {
				return false
			}
		}
		if flow+len(blocks) > maxDepth {
			b.fail(at, "values are nested deeper than the limit of %d levels; check the brackets and the indentation", maxDepth)
			return false
		}
	}
	return true
}
