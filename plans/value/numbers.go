package value

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// ErrAmbiguous refuses a number such as 1,234 when nothing shows what its mark means.
var ErrAmbiguous = errors.New(`is ambiguous: its mark may separate thousands or decimals; set decimal to "." or ","`)

var errNotNumber = errors.New("is not a number; correct it, list it under null_values if it means NULL, or declare the column as text")

// Digits counts the digits that s starts with.
func Digits(s string) (n int) {
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}

func (p *Parser) number(s string) (string, error) {
	body := strings.TrimPrefix(s, "-")
	negative := len(body) < len(s)
	n := Digits(body)
	whole, fraction := body[:n], ""
	plain := n > 0 && (n == 1 || body[0] != '0')
	if plain && n < len(body) {
		fraction = body[n+1:]
		plain = body[n] == '.' && p.DecimalMark != ',' && fraction != "" && Digits(fraction) == len(fraction)
	}
	if !plain {
		return p.formattedNumber(s)
	}
	if fraction != "" && p.DecimalMark == 0 {
		if err := p.notePoint(s, whole, fraction); err != nil {
			return "", err
		}
	}
	return p.checkRange(s, negative, whole, fraction)
}

// mayGroup reports whether the mark between the two could be a thousands separator.
func mayGroup(before, after string) bool {
	return len(after) == 3 && len(before) >= 1 && len(before) <= 3 && before[0] != '0' && Digits(before) == len(before)
}

func (p *Parser) notePoint(s, whole, fraction string) error {
	if !p.MayGroupByPoint || !mayGroup(whole, fraction) {
		return p.prove('.')
	}
	// Read with a point, 1.200 would fit no integer: it is more likely a thousand and two hundred.
	if p.provenMark == ',' || p.Kind == plans.Int && fraction != "000" {
		return ErrAmbiguous
	}
	if p.unproven == "" {
		p.unproven = strings.Clone(s)
	}
	return nil
}

// prove records that a value can only have this decimal mark.
func (p *Parser) prove(mark byte) error {
	if p.provenMark != 0 && p.provenMark != mark || mark == ',' && p.unproven != "" {
		return errors.New(`uses "." and "," otherwise than an earlier value of the column; set decimal to "." or ","`)
	}
	p.provenMark = mark
	return nil
}

// checkRange checks a plain number against the type. The other arguments are the parts of s.
func (p *Parser) checkRange(s string, negative bool, whole, fraction string) (string, error) {
	if p.Kind == plans.Float {
		if len(s) < 30 {
			return s, nil
		}
		return p.float(s)
	}
	if len(fraction) > p.Scale && (p.Kind == plans.Int || p.Size > 0) {
		scale := max(p.Scale, 0)
		if strings.Trim(fraction[scale:], "0") != "" {
			return "", fmt.Errorf("has more decimals than %s holds, and would be rounded; widen it under types", p.Type)
		}
		s = strings.TrimSuffix(s[:len(s)-len(fraction)+scale], ".")
	}
	if whole == "0" {
		if negative && strings.Trim(fraction, "0") == "" {
			s = s[1:]
		}
		return s, nil
	}
	fits := p.Size == 0 || len(whole) <= p.Size-p.Scale
	if p.Kind == plans.Int {
		// An integer of n bytes holds any 2n digits.
		if fits = len(whole) <= 2*p.Size; !fits {
			_, err := strconv.ParseInt(s, 10, 8*p.Size)
			// ParseInt ends at 8 bytes, so a wider integer is held only to its number of digits.
			fits = err == nil || p.Size > 8 && len(whole) <= p.Digits()
		}
	}
	if !fits {
		return "", fmt.Errorf("is out of range for %s; widen it under types", p.Type)
	}
	return s, nil
}

func (p *Parser) float(s string) (string, error) {
	bits := 64
	if p.Size == 4 {
		bits = 32
	}
	mantissa, _, _ := strings.Cut(s, "e")
	f, err := strconv.ParseFloat(s, bits)
	if err != nil || math.IsInf(f, 0) || f == 0 && strings.Trim(mantissa, "-0.") != "" {
		return "", fmt.Errorf("is out of range for %s", p.Type)
	}
	return s, nil
}

var specialFloats = map[string]string{
	"nan": "NaN", "-nan": "NaN", "inf": "Infinity", "infinity": "Infinity", "+inf": "Infinity", "+infinity": "Infinity",
	"-inf": "-Infinity", "-infinity": "-Infinity",
}

// groupers are the thousands separators that can be nothing else.
var groupers = strings.NewReplacer("'", " ", "\u2019", " ", "\u00a0", " ", "\u202f", " ", "\u2009", " ")

// formattedNumber reads a number with a plus sign, leading zeros, digit groups, a comma or an exponent.
func (p *Parser) formattedNumber(s string) (string, error) {
	body := strings.ToLower(s)
	if special, ok := specialFloats[body]; ok && p.Kind == plans.Float {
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
	whole, fraction, err := p.split(s, groupers.Replace(body), scientific)
	if err != nil {
		return "", err
	}
	if scientific && p.Kind == plans.Float {
		return p.float(sign + join(whole, fraction) + "e" + strconv.Itoa(exponent))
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
	return p.checkRange(sign+join(whole, fraction), sign != "", whole, fraction)
}

func join(whole, fraction string) string {
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// split finds the digits on either side of the decimal mark.
func (p *Parser) split(s, body string, scientific bool) (whole, fraction string, err error) {
	mark, last := p.DecimalMark, strings.LastIndexAny(body, ".,")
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
	case ok && Digits(fraction) == len(fraction) && len(whole)+len(fraction) > 0:
	case p.DecimalMark != 0 && last >= 0 && strings.Trim(body, "0123456789., ") == "":
		return "", "", fmt.Errorf("is not a number with the decimal mark %q; check the decimal option", string(p.DecimalMark))
	default:
		return "", "", errNotNumber
	}
	switch {
	case p.DecimalMark != 0 || last < 0:
	case ambiguous && mark == ',':
		err = ErrAmbiguous
	case ambiguous:
		err = p.notePoint(s, whole, fraction)
	default:
		err = p.prove(mark)
	}
	if whole == "" {
		whole = "0"
	}
	return whole, fraction, err
}

// ungroup removes thousands separators, provided that they stand where such separators do: every
// three digits, or in India every two above the first three.
func ungroup(whole string) (string, bool) {
	n := Digits(whole)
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
	return whole, ok && Digits(whole) == len(whole)
}
