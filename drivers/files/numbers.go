package files

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

var (
	errAmbiguousNumber = errors.New(`is ambiguous: its mark may separate thousands or decimals; set decimal to "." or ","`)
	errNotNumber       = errors.New("is not a number; correct it, leave it empty for NULL, or declare the column as text")
)

// digits counts the digits that s starts with.
func digits(s string) (n int) {
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}

func (c *cell) number(s string) (string, error) {
	body := strings.TrimPrefix(s, "-")
	negative := len(body) < len(s)
	n := digits(body)
	whole, fraction := body[:n], ""
	plain := n > 0 && (n == 1 || body[0] != '0')
	if plain && n < len(body) {
		fraction = body[n+1:]
		plain = body[n] == '.' && c.mark != ',' && fraction != "" && digits(fraction) == len(fraction)
	}
	if !plain {
		return c.spelledNumber(s)
	}
	if fraction != "" && c.mark == 0 {
		if err := c.notePoint(s, whole, fraction); err != nil {
			return "", err
		}
	}
	return c.fit(s, negative, whole, fraction)
}

// mayGroup reports whether the mark between the two could be a thousands separator.
func mayGroup(before, after string) bool {
	return len(after) == 3 && len(before) >= 1 && len(before) <= 3 && before[0] != '0' && digits(before) == len(before)
}

func (c *cell) notePoint(s, whole, fraction string) error {
	if !c.wary || !mayGroup(whole, fraction) {
		return c.prove('.')
	}
	// Read with a point, 1.200 would fit no integer: it is more likely a thousand and two hundred.
	if c.seen == ',' || c.Kind == plans.Int && fraction != "000" {
		return errAmbiguousNumber
	}
	if c.doubt == "" {
		c.doubt = strings.Clone(s)
	}
	return nil
}

// prove records that a value can only have this decimal mark.
func (c *cell) prove(mark byte) error {
	if c.seen != 0 && c.seen != mark || mark == ',' && c.doubt != "" {
		return errors.New(`uses "." and "," otherwise than an earlier value of the column; set decimal to "." or ","`)
	}
	c.seen = mark
	return nil
}

// fit checks a plain number, which s spells and the other arguments take apart, against the type.
func (c *cell) fit(s string, negative bool, whole, fraction string) (string, error) {
	if c.Kind == plans.Float {
		if len(s) < 30 {
			return s, nil
		}
		return c.float(s)
	}
	if len(fraction) > c.Scale && (c.Kind == plans.Int || c.Size > 0) {
		scale := max(c.Scale, 0)
		if strings.Trim(fraction[scale:], "0") != "" {
			return "", fmt.Errorf("has more decimals than %s holds, and would be rounded; widen it under types", c.Type)
		}
		s = strings.TrimSuffix(s[:len(s)-len(fraction)+scale], ".")
	}
	if whole == "0" {
		if negative && strings.Trim(fraction, "0") == "" {
			s = s[1:]
		}
		return s, nil
	}
	fits := c.Size == 0 || len(whole) <= c.Size-c.Scale
	if c.Kind == plans.Int {
		// An integer of n bytes holds any 2n digits.
		if fits = len(whole) <= 2*c.Size; !fits {
			_, err := strconv.ParseInt(s, 10, 8*c.Size)
			fits = err == nil
		}
	}
	if !fits {
		return "", fmt.Errorf("is out of range for %s; widen it under types", c.Type)
	}
	return s, nil
}

func (c *cell) float(s string) (string, error) {
	bits := 64
	if c.Size == 4 {
		bits = 32
	}
	mantissa, _, _ := strings.Cut(s, "e")
	f, err := strconv.ParseFloat(s, bits)
	if err != nil || math.IsInf(f, 0) || f == 0 && strings.Trim(mantissa, "-0.") != "" {
		return "", fmt.Errorf("is out of range for %s", c.Type)
	}
	return s, nil
}

var specialFloats = map[string]string{
	"nan": "NaN", "-nan": "NaN", "inf": "Infinity", "infinity": "Infinity", "+inf": "Infinity", "+infinity": "Infinity",
	"-inf": "-Infinity", "-infinity": "-Infinity",
}

// groupers are the thousands separators that can be nothing else.
var groupers = strings.NewReplacer("'", " ", "\u2019", " ", "\u00a0", " ", "\u202f", " ", "\u2009", " ")

// spelledNumber reads what the plain form leaves: signs, padding, groups, commas and exponents.
func (c *cell) spelledNumber(s string) (string, error) {
	body := strings.ToLower(s)
	if special, ok := specialFloats[body]; ok && c.Kind == plans.Float {
		return special, nil
	}
	sign := ""
	for _, prefix := range [...]string{"-", "\u2212", "+"} {
		if rest, ok := strings.CutPrefix(body, prefix); ok {
			if body = rest; prefix != "+" {
				sign = "-"
			}
			break
		}
	}
	body, power, scientific := strings.Cut(body, "e")
	exponent := 0
	if scientific {
		var err error
		if exponent, err = strconv.Atoi(power); err != nil || exponent > 1000 || exponent < -1000 {
			return "", errNotNumber
		}
	}
	whole, fraction, err := c.split(s, groupers.Replace(body), scientific)
	if err != nil {
		return "", err
	}
	if scientific && c.Kind == plans.Float {
		return c.float(sign + join(whole, fraction) + "e" + strconv.Itoa(exponent))
	}
	if exponent >= 11 && exponent > len(fraction) && strings.Contains(s, "E+") {
		return "", errors.New("has lost digits to a spreadsheet's scientific notation; export the number in full")
	}
	if exponent != 0 {
		all := strings.Repeat("0", max(-exponent, 0)) + whole + fraction + strings.Repeat("0", max(exponent-len(fraction), 0))
		point := len(whole) + max(exponent, 0)
		whole, fraction = all[:point], all[point:]
	}
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	return c.fit(sign+join(whole, fraction), sign != "", whole, fraction)
}

func join(whole, fraction string) string {
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// split finds the digits on either side of the decimal mark.
func (c *cell) split(s, body string, scientific bool) (whole, fraction string, err error) {
	mark, last := c.mark, strings.LastIndexAny(body, ".,")
	ambiguous := false
	if mark == 0 && last >= 0 {
		mark = body[last]
		ambiguous = !scientific && mayGroup(body[:last], body[last+1:])
		if strings.IndexByte(body, mark) < last {
			mark = '.' + ',' - mark // a mark that repeats separates thousands
		}
	}
	whole = body
	if at := strings.IndexByte(body, mark); at >= 0 && mark != 0 {
		whole, fraction = body[:at], body[at+1:]
	}
	whole, ok := ungroup(whole)
	switch {
	case ok && digits(fraction) == len(fraction) && len(whole)+len(fraction) > 0:
	case c.mark != 0 && last >= 0 && strings.Trim(body, "0123456789., ") == "":
		return "", "", fmt.Errorf("is not a number with the decimal mark %q; check the decimal option", string(c.mark))
	default:
		return "", "", errNotNumber
	}
	switch {
	case c.mark != 0 || last < 0:
	case ambiguous && mark == ',':
		err = errAmbiguousNumber
	case ambiguous:
		err = c.notePoint(s, whole, fraction)
	default:
		err = c.prove(mark)
	}
	if whole == "" {
		whole = "0"
	}
	return whole, fraction, err
}

// ungroup removes thousands separators, provided that they stand where such separators do: every
// three digits, or in India every two above the first three.
func ungroup(whole string) (string, bool) {
	n := digits(whole)
	if n == len(whole) {
		return whole, true
	}
	groups := strings.Split(whole, whole[n:n+1])
	last := len(groups) - 1
	ok := strings.Contains("., ", whole[n:n+1]) && mayGroup(groups[0], groups[last])
	for _, group := range groups[1:last] {
		ok = ok && len(group) == len(groups[1]) && (len(group) == 3 || len(group) == 2 && whole[n] == ',' && n < 3)
	}
	whole = strings.Join(groups, "")
	return whole, ok && digits(whole) == len(whole)
}
