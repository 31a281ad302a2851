// The eigenvalues and the smallest eigenvector of a 3 x 3 covariance matrix.
//
// One of the outer eigenvalues always stands well apart from the other two. Its eigenvector comes
// from the characteristic cubic, where that root is well conditioned, and the other two come from
// the 2 x 2 problem in the plane across it. So close or equal eigenvalues cost no accuracy. There
// is no branch, so loops over this vectorize, and no operation but + - * / and sqrt, so every path
// gets the same bits.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <cmath>

namespace onepath::points {

ONEPATH_INLINE double larger(double a, double b) { return a > b ? a : b; }
ONEPATH_INLINE double smaller(double a, double b) { return a < b ? a : b; }

// 1 / x, but 1 for 0, where all that it multiplies is 0 too.
ONEPATH_INLINE double reciprocal(double x) { return 1 / (x > 0 ? x : 1); }

struct Vector {
  double x, y, z;

  ONEPATH_INLINE Vector operator*(double factor) const {
    return {x * factor, y * factor, z * factor};
  }
  ONEPATH_INLINE Vector operator+(const Vector& v) const { return {x + v.x, y + v.y, z + v.z}; }
  ONEPATH_INLINE double dot(const Vector& v) const { return x * v.x + y * v.y + z * v.z; }
  ONEPATH_INLINE Vector normalized() const { return *this * (1 / std::sqrt(dot(*this))); }
};

ONEPATH_INLINE Vector choose(bool first, const Vector& a, const Vector& b) {
  return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

struct Symmetric {
  double xx, xy, xz, yy, yz, zz;

  ONEPATH_INLINE double trace() const { return xx + yy + zz; }
  ONEPATH_INLINE Symmetric minus_identity(double d) const {
    return {xx - d, xy, xz, yy - d, yz, zz - d};
  }
  ONEPATH_INLINE Symmetric operator*(double f) const {
    return {xx * f, xy * f, xz * f, yy * f, yz * f, zz * f};
  }
  ONEPATH_INLINE Vector operator*(const Vector& v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z,
            xz * v.x + yz * v.y + zz * v.z};
  }
  ONEPATH_INLINE Symmetric adjugate() const {
    return {yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy,
            xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy};
  }
  ONEPATH_INLINE double determinant() const {
    const Symmetric minors = adjugate();
    return xx * minors.xx + xy * minors.xy + xz * minors.xz;
  }
};

struct Eigen {
  double e1, e2, e3;  // e1 >= e2 >= e3 >= 0
  Vector normal;      // of e3, with z >= 0
};

// The root of t^3 - 3 t = 2 r in [sqrt 3, 2], for r in [0, 1]. The guess is within 2e-3, and each
// Newton step squares the error.
ONEPATH_INLINE double outer_root(double r) {
  double t = 1.7320508 + r * (0.3185 - 0.0511 * r);
  t = 2 * (t * t * t + r) / (3 * (t * t - 1));
  return 2 * (t * t * t + r) / (3 * (t * t - 1));
}

// For a matrix of rank 2, every column of the adjugate is a multiple of the null vector.
ONEPATH_INLINE Vector null_vector(const Symmetric& singular) {
  const Symmetric a = singular.adjugate();
  const Vector horizontal = choose(a.xx > a.yy, {a.xx, a.xy, a.xz}, {a.xy, a.yy, a.yz});
  return choose(larger(a.xx, a.yy) > a.zz, horizontal, {a.xz, a.yz, a.zz}).normalized();
}

ONEPATH_INLINE Eigen decompose(const Symmetric& matrix) {
  // Shifted and scaled so that its eigenvalues are the roots of t^3 - 3 t = det.
  const Symmetric b = matrix.minus_identity(matrix.trace() * (1.0 / 3));
  const double spread = (b.xx * b.xx + b.yy * b.yy + b.zz * b.zz) * (1.0 / 6) +
                        (b.xy * b.xy + b.xz * b.xz + b.yz * b.yz) * (1.0 / 3);
  const Symmetric c = b * reciprocal(std::sqrt(spread));
  const double half_det = c.determinant() * 0.5;
  const bool smallest_is_apart = half_det <= 0;
  const double root = outer_root(smaller(std::abs(half_det), 1));
  const Vector v = null_vector(c.minus_identity(smallest_is_apart ? -root : root));

  // u and w span the plane across v: the images of x and y under the reflection of z onto v.
  const double side = v.z < 0 ? -1 : 1;
  const double bend = -1 / (side + v.z);
  const Vector u{side + v.x * v.x * bend, v.x * v.y * bend, -v.x};
  const Vector w{v.x * v.y * bend, side + v.y * v.y * bend, -v.y};
  const Vector image_of_u = matrix * u;
  const double uu = image_of_u.dot(u);
  const double uw = image_of_u.dot(w);
  const double ww = (matrix * w).dot(w);
  const double vv = (matrix * v).dot(v);
  const double mean = (uu + ww) * 0.5;
  const double lean = (uu - ww) * 0.5;
  const double radius = std::sqrt(lean * lean + uw * uw);
  const double high = mean + radius;
  const double low = mean - radius;

  const double major = radius > 0 ? radius + std::abs(lean) : 1;
  const Vector of_low = choose(lean > 0, w * major + u * -uw, u * major + w * -uw);
  const Vector normal = choose(smallest_is_apart, v, of_low).normalized();
  return {larger(larger(high, vv), 0), larger(larger(low, smaller(high, vv)), 0),
          larger(smaller(low, vv), 0), normal * (normal.z < 0 ? -1 : 1)};
}

}  // namespace onepath::points
