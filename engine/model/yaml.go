package model

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readYAML returns the file's one document, or nil after reporting why there is none.
func (b *builder) readYAML(file string, raw []byte) *node {
	b.files = append(b.files, file)
	text, ok := b.decode(file, raw)
	if !ok {
		return nil
	}
	docs, err := documents(text)
	switch {
	case err != nil:
		b.syntaxError(file, text, err)
		return nil
	case len(docs) == 0:
		return &node{position: position{file, 1}, form: null}
	case len(docs) > 1:
		b.fail(position{file, docs[1].Line}, "a second YAML document starts here; remove the --- above it")
		return nil
	}
	c := &converter{builder: b, file: file, anchors: map[*yaml.Node]*node{}}
	if !c.withinLimits(docs[0], 1) {
		return nil
	}
	for line := range strings.SplitSeq(text, "\n") {
		c.lines = append(c.lines, []rune(line))
	}
	if root := c.convert(docs[0]); !b.exhausted {
		return root
	}
	return nil
}

// documents parses the text, and leaves out documents that are empty. It does not use goccy/go-yaml,
// which drops a tab inside a value and takes quadratic time.
func documents(text string) (docs []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, err
		}
		if !isEmpty(doc.Content[0]) {
			docs = append(docs, doc.Content[0])
		}
	}
}

func isEmpty(n *yaml.Node) bool { return n.Tag == "!!null" && n.Value == "" }

func (b *builder) decode(file string, raw []byte) (string, bool) {
	if len(raw) > maxFileSize {
		b.fail(position{file: file}, "the file is larger than the limit of %d MiB; split it with include", maxFileSize>>20)
		return "", false
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		b.fail(position{file: file}, "%v; save the file as UTF-8", err)
		return "", false
	}
	text := lineEnds.Replace(string(decoded))
	if utf8.Valid(decoded) && bytes.IndexByte(decoded, 0) < 0 {
		return text, true
	}
	line := slices.IndexFunc(strings.Split(text, "\n"), func(l string) bool {
		return !utf8.ValidString(l) || strings.Contains(l, "\x00")
	})
	b.fail(position{file, line + 1}, "this line holds a NUL or bytes that are not UTF-8; save the file as UTF-8")
	return "", false
}

var (
	errorPrefix    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	tabIndent      = regexp.MustCompile(`^ *\t`)
	longKey        = regexp.MustCompile(`^[^:]{1000,}:`)
	quotedParts    = regexp.MustCompile(`: +(\x60|["\[].*["\]]\.)`)
	unquotedBraces = regexp.MustCompile(`[{\[][^"']*(\$\{|\{load_)`)
)

const noAnchor = "a value that starts with * is an alias, and no anchor above has this name; define the anchor or quote the value"

// errorLine is the first line with which the file fails in the same way. The parser itself names
// where the enclosing map began, or no line; that must do for a file too large to parse many times.
func errorLine(lines []string, size int, err error) int {
	if m := errorPrefix.FindStringSubmatch(err.Error()); m != nil && size > maxFileSize/8 {
		named, _ := strconv.Atoi(m[1])
		return max(1, min(named, len(lines)))
	}
	return 1 + sort.Search(len(lines)-1, func(i int) bool {
		_, again := documents(strings.Join(lines[:i+1], ""))
		return again != nil && again.Error() == err.Error()
	})
}

// syntaxError quotes nothing from the file, which may hold a password.
func (b *builder) syntaxError(file, text string, err error) {
	lines := strings.SplitAfter(text, "\n")
	at, cause := position{file, errorLine(lines, len(text), err)}, errorPrefix.ReplaceAllString(err.Error(), "")
	switch line := lines[at.line-1]; {
	case strings.HasPrefix(cause, "unknown anchor"):
		b.fail(at, noAnchor)
	case strings.HasPrefix(cause, "exceeded max depth"):
		b.fail(at, tooDeep, maxDepth)
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hexdecimal"):
		b.fail(at, "a backslash in double quotes starts an escape; put the value in single quotes")
	case tabIndent.MatchString(line):
		b.fail(at, "this line is indented with a tab, which YAML forbids; indent with spaces")
	case strings.Contains(line, "\u00a0"):
		b.fail(at, "invalid YAML: this line holds a no-break space; replace it with a plain one")
	case longKey.MatchString(line):
		b.fail(at, keyTooLong, maxNameLength)
	case quotedParts.MatchString(line):
		b.fail(at, `invalid YAML: %s; put a name with quoted parts in single quotes as a whole, as in '"Stage".customer'`, cause)
	case unquotedBraces.MatchString(line):
		b.fail(at, `invalid YAML: %s; inside {...} or [...], quote a value that holds braces, as in "${VAR}"`, cause)
	default:
		b.fail(at, "invalid YAML: %s; check the indentation, and quote values that hold any of : # , { [ * ?", cause)
	}
}
