// The preprocessor would need hours for this condition.
#define A(x) x + x + x + x + x + x + x + x
#define B A(1)
#define C B + B + B + B + B + B + B + B + B + B + B + B + B + B + B + B
#define D C + C + C + C + C + C + C + C + C + C + C + C + C + C + C + C
#define E D + D + D + D + D + D + D + D + D + D + D + D + D + D + D + D
#define F E + E + E + E + E + E + E + E + E + E + E + E + E + E + E + E
#define G F + F + F + F + F + F + F + F + F + F + F + F + F + F + F + F
#define H G + G + G + G + G + G + G + G + G + G + G + G + G + G + G + G
#define I H + H + H + H + H + H + H + H + H + H + H + H + H + H + H + H
#define J I + I + I + I + I + I + I + I + I + I + I + I + I + I + I + I
#if J
#endif
int main(void) {}
