/* Types that GCC has built in, and that files preprocessed by GCC therefore use undeclared. */
typedef float _Float32;
typedef double _Float64;
typedef double _Float32x;
typedef long double _Float64x;
typedef __float128 _Float128;
