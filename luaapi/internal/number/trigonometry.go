package number

import "math"

// Go's trigonometry is often a bit off too: C gives 1.2246467991474e-16 for sin(pi) and 0.5
// less a bit for sin(pi/6). These versions work in extra precision and round once.

// maxAngle bounds the angles that halfPi is precise enough to reduce.
const maxAngle = 1e9

// The three parts of pi/2.
const (
	halfPi1 = 0x1.921fb54442d18p+0
	halfPi2 = 0x1.1a62633145c07p-54
	halfPi3 = math.Pi/2 - halfPi1 - halfPi2
)

func (a wide) negated() wide { return wide{-a.hi, -a.lo} }

func sinCos(angle float64) (sin, cos wide) {
	const halvings = 5
	quarters := wide{hi: -math.Round(angle / halfPi1)}
	x := wide{hi: angle}
	for _, part := range [...]float64{halfPi1, halfPi2, halfPi3} {
		x = x.add(quarters.mul(wide{hi: part}))
	}
	x = wide{x.hi / (1 << halvings), x.lo / (1 << halvings)}
	square := x.mul(x)
	s := square.hi
	sin = x.add(x.mul(square).div(wide{hi: -6})).add(wide{hi: x.hi * s * s * (1.0/120 - s*(1.0/5040-s/362880))})
	// The series and the doubling work on cos - 1, which keeps its small digits.
	cos = wide{-square.hi / 2, -square.lo / 2}.add(wide{hi: s * s * (1.0/24 - s*(1.0/720-s*(1.0/40320-s/3628800)))})
	for range halvings {
		twice := wide{2 * sin.hi, 2 * sin.lo}
		sin, cos = twice.add(twice.mul(cos)), twice.mul(sin).negated()
	}
	cos = cos.add(wide{hi: 1})
	for range int64(-quarters.hi) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}

// circular returns precise of the sine and cosine of x, or rough of x where that is as good.
func circular(x float64, rough func(float64) float64, precise func(sin, cos wide) wide) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case math.IsInf(x, 0):
		return invalid()
	case math.Abs(x) < 1e-100 || math.Abs(x) > maxAngle:
		return rough(x)
	}
	return precise(sinCos(x)).hi
}

// Sin returns the sine of x.
func Sin(x float64) float64 { return circular(x, math.Sin, func(sin, _ wide) wide { return sin }) }

// Cos returns the cosine of x.
func Cos(x float64) float64 { return circular(x, math.Cos, func(_, cos wide) wide { return cos }) }

// Tan returns the tangent of x.
func Tan(x float64) float64 { return circular(x, math.Tan, wide.div) }

// direction refines Go's angle of the point (x, y) by one step of Newton's method.
func direction(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	if size := math.Abs(x.hi) + math.Abs(y.hi); !(size > 1e-100 && size < 1e100 && math.Abs(guess) > 1e-100) {
		return guess
	}
	sin, cos := sinCos(guess)
	return guess + y.mul(cos).add(x.mul(sin).negated()).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// otherLeg returns the square root of 1 - x*x.
func otherLeg(x float64) wide {
	square := wide{hi: 1}.add(wide{hi: x}).mul(wide{hi: 1}.add(wide{hi: -x}))
	root := wide{hi: math.Sqrt(square.hi)}
	if !(root.hi > 0) {
		return root
	}
	return normal(root.hi, square.add(root.mul(root).negated()).hi/(2*root.hi))
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return direction(wide{hi: y}, wide{hi: x}) }

// Atan returns the arctangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin returns the arcsine of x.
func Asin(x float64) float64 { return direction(wide{hi: x}, otherLeg(x)) }

// Acos returns the arccosine of x.
func Acos(x float64) float64 { return direction(otherLeg(x), wide{hi: x}) }
