// A stand-in for Metal's standard library. It declares what naga's output uses, so that clang can check
// the types of a shader. Nothing is defined, since nothing is run.

#define kernel
#define vertex
#define fragment
#define device
#define threadgroup
#define thread
#define constant const

template <class To, class From> constexpr To as_type(From value) { return __builtin_bit_cast(To, value); }

namespace metal {

using uint = unsigned;

// Comparing two of clang's vectors gives a vector of int, so that stands for a vector of bool.
#define VECTOR(name, Scalar, size)                                    \
    typedef Scalar name __attribute__((ext_vector_type(size)));       \
    template <class... Parts> name make_##name(Parts... parts);
#define VECTORS(name, Scalar) VECTOR(name##2, Scalar, 2) VECTOR(name##3, Scalar, 3) VECTOR(name##4, Scalar, 4)
VECTORS(uint, uint)
VECTORS(int, int)
VECTORS(float, float)
VECTORS(bool, int)

// An argument that is converted to the type of an earlier one, as a scalar is to a vector.
template <class T> struct Identity { using Type = T; };
template <class T> using Like = typename Identity<T>::Type;

template <class T> T min(T, T);
template <class T> T max(T, T);
template <class T> T clamp(T, Like<T>, Like<T>);
template <class T, class Condition> T select(T, Like<T>, Condition);
template <class T, class Share> T mix(T, T, Share);
template <class T> T smoothstep(T, T, T);
template <class T> T pow(T, T);
template <class T> T sqrt(T);
template <class T> T log2(T);
template <class T> T abs(T);
template <class T> T sign(T);
template <class T> T floor(T);
template <class T> T fract(T);
float dot(float2, float2);
template <class T> T popcount(T);
template <class T> T clz(T);
template <class T> T ctz(T);
template <class T> bool all(T);
template <class T> bool any(T);
template <class T> T simd_shuffle(T, uint);
float4 unpack_unorm4x8_to_float(uint);

enum class mem_flags { mem_device, mem_threadgroup };
void threadgroup_barrier(mem_flags);

struct atomic_uint { uint value; };
enum memory_order { memory_order_relaxed };
uint atomic_load_explicit(const atomic_uint*, memory_order);
void atomic_store_explicit(atomic_uint*, uint, memory_order);
uint atomic_exchange_explicit(atomic_uint*, uint, memory_order);
uint atomic_fetch_add_explicit(atomic_uint*, uint, memory_order);
uint atomic_fetch_or_explicit(atomic_uint*, uint, memory_order);
uint atomic_fetch_max_explicit(atomic_uint*, uint, memory_order);

enum class access { sample, write };
template <class, access> struct texture2d {
    uint get_width() const;
    uint get_height() const;
    uint4 read(uint2 position, uint level) const;
};
template <class, access> struct texture2d_array;
template <> struct texture2d_array<uint, access::sample> {
    uint4 read(uint2 position, uint layer, uint level) const;
};
template <> struct texture2d_array<uint, access::write> {
    void write(uint4 texel, uint2 position, uint layer) const;
};

}  // namespace metal

// Metal also has its vectors outside the namespace.
using metal::uint2;
