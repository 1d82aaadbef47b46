package model

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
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
	tokens := lexer.Tokenize(text)
	if !b.withinLimits(file, tokens) || !b.readable(file, text, tokens) {
		return nil
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		b.syntaxError(file, text, err)
		return nil
	}
	var root *node
	for _, doc := range parsed.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			b.fail(position{file, doc.Body.GetToken().Position.Line}, "a second YAML document starts here; remove the --- above it")
			return nil
		}
		root = (&converter{b, file, map[string]*node{}}).convert(doc.Body)
	}
	if b.exhausted {
		return nil
	}
	if root == nil {
		return &node{position: position{file, 1}, form: null}
	}
	return root
}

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

func (b *builder) fewEnough(at position, entries int) bool {
	if entries > maxEntries {
		b.fail(at, "a map or list has more than the limit of %d entries; shorten it", maxEntries)
	}
	return entries <= maxEntries
}

var (
	tabIndent = regexp.MustCompile(`^ *\t`)
	// In the parser's messages, anything but a single mark between quotes is the user's text.
	quotedText     = regexp.MustCompile(`".{2,}"`)
	quotedParts    = regexp.MustCompile(`: +(\x60|["\[].*["\]]\.)`)
	unquotedBraces = regexp.MustCompile(`[{\[][^"']*(\$\{|\{load_)`)
)

// syntaxError leaves out the library's excerpt of the file, which may hold a password.
func (b *builder) syntaxError(file, text string, err error) {
	at, cause := position{file, 1}, "it cannot be parsed"
	var located yaml.Error
	if errors.As(err, &located) && located.GetToken() != nil {
		at.line = located.GetToken().Position.Line
		cause = quotedText.ReplaceAllString(located.GetMessage(), "...")
	}
	lines := strings.Split(text, "\n")
	at.line = max(1, min(at.line, len(lines)))
	switch line := lines[at.line-1]; {
	case tabIndent.MatchString(line):
		b.fail(at, "this line is indented with a tab, which YAML forbids; indent with spaces")
	case strings.Contains(line, "\u00a0"):
		b.fail(at, "invalid YAML: this line holds a no-break space; replace it with a plain one")
	case strings.Contains(cause, "escape"):
		b.fail(at, backslashProblem)
	case quotedParts.MatchString(line):
		b.fail(at, `invalid YAML: %s; put a name with quoted parts in single quotes as a whole, as in '"Stage".customer'`, cause)
	case unquotedBraces.MatchString(line):
		b.fail(at, `invalid YAML: %s; inside {...} or [...], quote a value that holds braces, as in "${VAR}"`, cause)
	default:
		b.fail(at, "invalid YAML: %s; check the indentation, and quote values that hold any of : # , { [ *", cause)
	}
}

// spend counts a value and all below it against the project's limits.
func (b *builder) spend(n *node, at position) bool {
	if b.exhausted {
		return false
	}
	n.walk(func(k *node) {
		b.values++
		b.text += len(k.key) + len(k.typed)
	})
	if b.exhausted = b.values > maxValues || b.text > maxText; b.exhausted {
		b.fail(at, "with aliases and defaults written out, the project passes the limit of %d values or %d MiB of text; repeat less",
			maxValues, maxText>>20)
	}
	return !b.exhausted
}

// converter turns the syntax tree of one file into nodes.
type converter struct {
	*builder
	file    string
	anchors map[string]*node
}

func (c *converter) convert(from ast.Node) *node {
	n := &node{position: position{c.file, from.GetToken().Position.Line}}
	switch v := from.(type) {
	case *ast.AnchorNode:
		n = c.convert(v.Value)
		c.anchors[v.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		return c.alias(n, v.Value.GetToken().Value)
	case *ast.TagNode:
		return c.tagged(v)
	case *ast.MappingKeyNode:
		return c.convert(v.Value)
	case *ast.MappingNode:
		n.form = mapping
	case *ast.SequenceNode:
		n.form = sequence
	case *ast.LiteralNode:
		n.typed = v.Value.Value
	case *ast.NullNode:
		n.form = null
		if v.Token.Type != token.ImplicitNullType {
			n.typed = v.Token.Value
		}
	default:
		// The token's text keeps 007, no and 1e3 as they were typed.
		n.typed = from.GetToken().Value
	}
	c.spend(n, n.position)
	switch v := from.(type) {
	case *ast.MappingNode:
		c.entries(n, v.Values)
	case *ast.SequenceNode:
		for _, item := range v.Values {
			n.kids = append(n.kids, c.convert(item))
		}
	}
	if !c.fewEnough(n.position, len(n.kids)) {
		n.form, n.kids = broken, nil
	}
	return n
}

func (c *converter) alias(n *node, name string) *node {
	if target := c.anchors[name]; target == nil {
		c.fail(n.position, "a value that starts with * is an alias, and no anchor above has this name; define the anchor or quote the value")
	} else if c.spend(target, n.position) {
		return target.clone()
	}
	n.form = broken
	return n
}

func (c *converter) tagged(tag *ast.TagNode) *node {
	n := &node{position: position{c.file, tag.Start.Position.Line}, form: broken}
	if !strings.HasPrefix(tag.Start.Value, "!!") || tag.Start.Value == "!!binary" || tag.Value == nil {
		c.fail(n.position, "a value that starts with ! is a YAML tag, which ddrun does not read; quote the value")
		return n
	}
	if n = c.convert(tag.Value); n.form == null && tag.Start.Value == "!!str" {
		n.form = scalar
	}
	return n
}

// entries fills a map. Its own keys beat merged ones, and an earlier merge beats a later one.
func (c *converter) entries(n *node, pairs []*ast.MappingValueNode) {
	var merged []*node
	seen := map[string]bool{}
	for _, pair := range pairs {
		key := c.convert(pair.Key)
		// The copy keeps an anchored value free of the key that it first stood under.
		value := *c.convert(pair.Value)
		switch {
		case pair.Key.IsMergeKey() && value.form == sequence:
			merged = append(merged, value.kids...)
		case pair.Key.IsMergeKey():
			value.position = key.position
			merged = append(merged, &value)
		case pair.Start.Type != token.MappingValueType && value.form == null && len(n.kids) > 0:
			last := n.kids[len(n.kids)-1]
			if last.form != broken {
				c.fail(key.position, "inside {...}, a comma ends the value of %s; put that value in quotes", show(last.key))
			}
			last.form, last.kids = broken, nil
		case key.form == scalar || key.form == null:
			value.key, value.position = key.typed, key.position
			n.kids, seen[fold(value.key)] = append(n.kids, &value), true
		case key.form != broken:
			c.fail(key.position, "a key is a list or a map; quote it")
		}
	}
	for _, other := range merged {
		if other.form != mapping {
			if other.form != broken {
				c.fail(other.position, "<< takes a map; write <<: *anchor")
			}
			continue
		}
		for _, kid := range other.kids {
			if !seen[fold(kid.key)] {
				n.kids, seen[fold(kid.key)] = append(n.kids, kid), true
			}
		}
	}
}
