// Package format implements the directives of string.format and os.date as C does, byte by byte.
package format

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Directive is one conversion of string.format, such as %-5.2f.
type Directive struct {
	Verb      byte
	flags     string
	width     int
	precision int // -1 if not given
}

// Parse reads the directive that follows a percent sign.
func Parse(s string) (d Directive, rest string, err error) {
	const flags = "-+ #0"
	rest = strings.TrimLeft(s, flags)
	d = Directive{flags: s[:len(s)-len(rest)], precision: -1}
	if len(d.flags) > len(flags) {
		return d, "", errors.New("invalid format (repeated flags)")
	}
	d.width, rest = twoDigits(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		d.precision, rest = twoDigits(after)
	}
	switch {
	case rest == "" || rest[0] == 0:
		return d, "", errors.New("invalid option '%' to 'format'")
	case '0' <= rest[0] && rest[0] <= '9':
		return d, "", errors.New("invalid format (width or precision too long)")
	case strings.IndexByte("cdiouxXeEfgGaAqs", rest[0]) < 0:
		return d, "", fmt.Errorf("invalid option '%%%s' to 'format'", rest[:1])
	}
	d.Verb = rest[0]
	return d, rest[1:], nil
}

func twoDigits(s string) (n int, rest string) {
	for i := 0; i < 2 && s != "" && '0' <= s[0] && s[0] <= '9'; i++ {
		n, s = n*10+int(s[0]-'0'), s[1:]
	}
	return n, s
}

func (d Directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

// pad widens prefix and body. Zeros, if allowed and asked for, go between them.
func (d Directive) pad(prefix, body string, zeros bool) string {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case zeros && d.has('0'):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (d Directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

// Text formats s for the verbs s and q.
func (d Directive) Text(s string) string {
	if d.Verb == 'q' {
		return quote(s)
	}
	if d.precision < 0 && len(s) >= 100 {
		return s
	}
	s, _, _ = strings.Cut(s, "\x00")
	if d.precision >= 0 {
		s = s[:min(len(s), d.precision)]
	}
	return d.pad("", s, false)
}

func quote(s string) string {
	out := []byte{'"'}
	for i, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\' || c == '\n':
			out = append(out, '\\', c)
		case c >= ' ' && c != 0x7f:
			out = append(out, c)
		case i+1 < len(s) && '0' <= s[i+1] && s[i+1] <= '9':
			out = fmt.Appendf(out, `\%03d`, c)
		default:
			out = strconv.AppendInt(append(out, '\\'), int64(c), 10)
		}
	}
	return string(append(out, '"'))
}

// Number formats n for every verb but s and q. An error says why n does not fit.
func (d Directive) Number(n float64) (s string, err error) {
	switch d.Verb {
	case 'c':
		return d.pad("", string([]byte{byte(int64(n))}), false), nil
	case 'd', 'i':
		if !(n >= -(1<<63) && n < 1<<63) {
			return "", errors.New("not a number in proper range")
		}
		s = d.integer(d.sign(n <= -1), uint64(math.Abs(n)), 10)
	case 'o', 'u', 'x', 'X':
		if !(n > -1 && n < 1<<64) {
			return "", errors.New("not a non-negative number in proper range")
		}
		s = d.unsigned(uint64(math.Abs(n)))
	default:
		s = d.float(n)
	}
	if d.Verb < 'a' {
		s = strings.ToUpper(s)
	}
	return s, nil
}

func (d Directive) unsigned(n uint64) string {
	switch {
	case d.Verb == 'u':
		return d.integer("", n, 10)
	case d.Verb == 'o':
		return d.integer("", n, 8)
	case d.has('#') && n != 0:
		return d.integer("0x", n, 16)
	}
	return d.integer("", n, 16)
}

func (d Directive) integer(prefix string, n uint64, base int) string {
	digits := strconv.FormatUint(n, base)
	if n == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if base == 8 && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.pad(prefix, digits, d.precision < 0)
}

func (d Directive) float(n float64) string {
	prefix := d.sign(math.Signbit(n))
	switch n = math.Abs(n); {
	case math.IsNaN(n):
		return d.pad(prefix, "nan", false)
	case math.IsInf(n, 0):
		return d.pad(prefix, "inf", false)
	}
	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	var digits, exponent string
	switch verb := d.Verb | 0x20; verb {
	case 'a':
		prefix += "0x"
		digits, exponent = hexadecimal(n, d.precision)
	case 'g':
		digits, exponent = general(n, max(precision, 1))
		if !d.has('#') && strings.Contains(digits, ".") {
			digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
		}
	default:
		digits, exponent = decimal(n, verb, precision)
	}
	if d.has('#') && !strings.Contains(digits, ".") {
		digits += "."
	}
	return d.pad(prefix, digits+exponent, true)
}

func decimal(n float64, verb byte, precision int) (digits, exponent string) {
	s := strconv.FormatFloat(n, verb, precision, 64)
	digits, _, _ = strings.Cut(s, "e")
	return digits, s[len(digits):]
}

func general(n float64, significant int) (digits, exponent string) {
	digits, exponent = decimal(n, 'e', significant-1)
	if power, _ := strconv.Atoi(exponent[1:]); power >= -4 && power < significant {
		return decimal(n, 'f', significant-1-power)
	}
	return digits, exponent
}

// hexadecimal differs from strconv's form: it does not renormalise after rounding, nor pad the exponent.
func hexadecimal(n float64, precision int) (digits, exponent string) {
	const fractionDigits, minPower = 13, -1022
	power := 0
	if n != 0 {
		power = max(math.Ilogb(n), minPower)
	}
	kept := fractionDigits
	if precision >= 0 {
		kept = min(precision, kept)
	}
	digits = fmt.Sprintf("%0*x", kept+1, uint64(math.RoundToEven(math.Ldexp(n, 4*kept-power))))
	fraction := digits[1:] + strings.Repeat("0", max(precision-kept, 0))
	if precision < 0 {
		fraction = strings.TrimRight(fraction, "0")
	}
	return strings.TrimSuffix(digits[:1]+"."+fraction, "."), fmt.Sprintf("p%+d", power)
}
