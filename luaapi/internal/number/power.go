package number

import "math"

// Go's Pow, Exp and Log10 are often a bit or more off, which a script sees when it rounds:
// 27^(1/3) must be 3. These versions work in about 100 bits and round once.

// wide is the unevaluated sum hi + lo.
type wide struct{ hi, lo float64 }

var (
	ln2  = wide{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	ln10 = wide{math.Ln10, math.Ln10 - 0x1.26bb1bbb55516p+1}
)

func normal(hi, lo float64) wide {
	sum := hi + lo
	return wide{sum, lo - (sum - hi)}
}

func (a wide) add(b wide) wide {
	sum := a.hi + b.hi
	part := sum - a.hi
	return normal(sum, (a.hi-(sum-part))+(b.hi-part)+a.lo+b.lo)
}

func (a wide) mul(b wide) wide {
	product := float64(a.hi * b.hi)
	return normal(product, math.FMA(a.hi, b.hi, -product)+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) div(b wide) wide {
	quotient := a.hi / b.hi
	return normal(quotient, a.add(b.mul(wide{hi: -quotient})).hi/b.hi)
}

// expm1 returns e^x - 1 for |x| below one half.
func expm1(x wide) wide {
	const halvings = 8
	x = wide{x.hi / (1 << halvings), x.lo / (1 << halvings)}
	t := x.hi
	tail := t * t * t * (1.0/6 + t*(1.0/24+t*(1.0/120+t*(1.0/720+t/5040))))
	y := x.add(x.mul(wide{x.hi / 2, x.lo / 2})).add(wide{hi: tail})
	for range halvings {
		y = y.mul(y.add(wide{hi: 2}))
	}
	return y
}

func exp(x wide) float64 {
	k := math.Round(x.hi / math.Ln2)
	return math.Ldexp(expm1(x.add(ln2.mul(wide{hi: -k}))).add(wide{hi: 1}).hi, int(k))
}

// log refines Go's logarithm of a positive, finite x by one step of Newton's method.
func log(x float64) wide {
	m, k := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, k = m*2, k-1
	}
	guess := math.Log(m)
	step := expm1(wide{hi: -guess}).mul(wide{hi: m}).add(wide{hi: m - 1})
	return ln2.mul(wide{hi: float64(k)}).add(step.add(wide{hi: guess}))
}

// invalid returns the NaN that the processor makes; its sign shows when it is printed.
func invalid() float64 { return math.Sqrt(minusOne) }

var minusOne = -1.0

func positiveAndFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Pow is the ^ operator.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case math.IsNaN(x) && y != 0:
		return x
	case math.IsNaN(y) && x != 1:
		return y
	case !positiveAndFinite(math.Abs(x)) || !positiveAndFinite(math.Abs(y)):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return invalid()
	case y == math.Trunc(y) && y > 0 && y <= 64 && math.Abs(x) < 1e4 && math.Abs(x) > 1e-4:
		return wholePower(x, int(y))
	}
	power := log(math.Abs(x)).mul(wide{hi: y})
	if !(math.Abs(power.hi) < 750) {
		return math.Pow(x, y)
	}
	if x < 0 && math.Mod(y, 2) != 0 {
		return -exp(power)
	}
	return exp(power)
}

// wholePower is the quick way for a small whole exponent.
func wholePower(x float64, n int) float64 {
	result := wide{hi: 1}
	for square := (wide{hi: x}); n > 0; n >>= 1 {
		if n&1 != 0 {
			result = result.mul(square)
		}
		square = square.mul(square)
	}
	return result.hi
}

// Exp returns e to the power of x.
func Exp(x float64) float64 {
	if math.Abs(x) < 750 {
		return exp(wide{hi: x})
	}
	return math.Exp(x)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	switch {
	case positiveAndFinite(x):
		return log(x).hi
	case x < 0:
		return invalid()
	}
	return math.Log(x)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if positiveAndFinite(x) {
		return log(x).div(ln10).hi
	}
	return math.Log(x)
}
