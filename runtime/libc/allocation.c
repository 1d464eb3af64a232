// malloc and its relatives.

static bool allocation_fails(void) {
  if (!__vouch_malloc_may_fail() || !__vouch_any_bool())
    return false;
  errno = ENOMEM;
  return true;
}

static void *allocate(size_t size, bool zeroed) {
  return allocation_fails() ? NULL : __vouch_heap(size, zeroed);
}

/// No array can be larger than the address space, so that request fails. SV-COMP has no failures.
static bool array_fits(size_t count, size_t each) {
  size_t size;
  bool fits = !__builtin_mul_overflow(count, each, &size);
  if (__vouch_competition()) {
    __vouch_assume(fits);
    return true;
  }
  if (!fits)
    errno = ENOMEM;
  return fits;
}

static void require_freeable(void *block) {
  if (__vouch_enabled(FREE))
    __vouch_require(!block | __vouch_freeable(block), FREE,
                    "pointer is not the start of a live heap block");
}

static void *reallocate(void *block, size_t size) {
  require_freeable(block);
  if (!block)
    return allocate(size, false);
  void *moved = NULL;
  // As in glibc, a size of zero frees the block.
  if (size != 0) {
    if (!(moved = allocate(size, false)))
      return NULL;
    size_t old = __vouch_remaining(block);
    __builtin_memcpy(moved, block, old < size ? old : size);
  }
  __vouch_release(block);
  return moved;
}

static void *allocate_aligned(size_t alignment, size_t size) {
  void *block = allocate(size, false);
  if (alignment > 16)
    __vouch_assume(((uintptr_t)block & (alignment - 1)) == 0);
  return block;
}

void *malloc(size_t size) { return allocate(size, false); }

void *calloc(size_t count, size_t each) {
  return array_fits(count, each) ? allocate(count * each, true) : NULL;
}

void *realloc(void *block, size_t size) { return reallocate(block, size); }

void *reallocarray(void *block, size_t count, size_t each) {
  return array_fits(count, each) ? reallocate(block, count * each) : NULL;
}

void free(void *block) {
  require_freeable(block);
  __vouch_release(block);
}

void *aligned_alloc(size_t alignment, size_t size) { return allocate_aligned(alignment, size); }
ALIAS(memalign, aligned_alloc);

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
    return EINVAL;
  void *block = allocate_aligned(alignment, size);
  if (!block)
    return ENOMEM;
  *result = block;
  return 0;
}
