// The string functions that exist for both `char` and `wchar_t`.
// CHAR is the character type, ORDERED the type that it compares as, and SOUGHT that of a character
// argument. STR and MEM name the public functions, and OWN the helpers.

static size_t OWN(bounded_length)(const CHAR *string, size_t limit) {
  size_t length = 0;
  while (length < limit && string[length])
    ++length;
  return length;
}

static size_t OWN(length_of)(const CHAR *string) {
  ssize_t known = sizeof(CHAR) == 1 ? __vouch_constant_length((const char *)string) : -1;
  if (known >= 0)
    return known;
  size_t length = 0;
  while (string[length])
    ++length;
  return length;
}

/// Returns the end of the copy.
static CHAR *OWN(copy_terminated)(CHAR *to, const CHAR *from, size_t length) {
  __builtin_memcpy(to, from, length * sizeof(CHAR));
  to[length] = 0;
  return to + length;
}

static CHAR *OWN(copy_padded)(CHAR *to, const CHAR *from, size_t size) {
  size_t length = OWN(bounded_length)(from, size);
  __builtin_memcpy(to, from, length * sizeof(CHAR));
  __builtin_memset(to + length, 0, (size - length) * sizeof(CHAR));
  return to + length;
}

static CHAR *OWN(duplicate)(const CHAR *string, size_t length) {
  CHAR *copy = allocate((length + 1) * sizeof(CHAR), false);
  if (copy)
    OWN(copy_terminated)(copy, string, length);
  return copy;
}

/// The first `sought` in the string, or else its terminator.
static CHAR *OWN(find_or_end)(const CHAR *string, CHAR sought) {
  size_t at = 0;
  while (string[at] != sought && string[at])
    ++at;
  return (CHAR *)string + at;
}

/// The length of the prefix whose characters are all in `set`, or all outside it.
static size_t OWN(span)(const CHAR *string, const CHAR *set, bool inside) {
  size_t at = 0;
  while (string[at] && (*OWN(find_or_end)(set, string[at]) != 0) == inside)
    ++at;
  return at;
}

/// Bytes give their difference, as in glibc.
static int OWN(order)(ORDERED left, ORDERED right) {
  return sizeof(CHAR) == 1 ? left - right : (left > right) - (left < right);
}

static CHAR *OWN(next_token)(CHAR *string, const CHAR *separators, CHAR **rest) {
  CHAR *token = string ? string : *rest;
  token += OWN(span)(token, separators, true);
  CHAR *end = token + OWN(span)(token, separators, false);
  *rest = *end ? end + 1 : end;
  if (end == token)
    return NULL;
  if (*end)
    *end = 0;
  return token;
}

size_t STR(len)(const CHAR *string) { return OWN(length_of)(string); }
size_t STR(nlen)(const CHAR *string, size_t limit) { return OWN(bounded_length)(string, limit); }

CHAR *STR(cpy)(CHAR *to, const CHAR *from) {
  OWN(copy_terminated)(to, from, OWN(length_of)(from));
  return to;
}

CHAR *STR(ncpy)(CHAR *to, const CHAR *from, size_t size) {
  OWN(copy_padded)(to, from, size);
  return to;
}

CHAR *STR(cat)(CHAR *to, const CHAR *from) {
  OWN(copy_terminated)(to + OWN(length_of)(to), from, OWN(length_of)(from));
  return to;
}

CHAR *STR(ncat)(CHAR *to, const CHAR *from, size_t limit) {
  OWN(copy_terminated)(to + OWN(length_of)(to), from, OWN(bounded_length)(from, limit));
  return to;
}

CHAR *STR(dup)(const CHAR *string) { return OWN(duplicate)(string, OWN(length_of)(string)); }

int STR(cmp)(const CHAR *left, const CHAR *right) {
  size_t at = 0;
  while (left[at] == right[at] && left[at])
    ++at;
  return OWN(order)(left[at], right[at]);
}

int STR(ncmp)(const CHAR *left, const CHAR *right, size_t limit) {
  for (size_t at = 0; at < limit; ++at)
    if (left[at] != right[at] || !left[at])
      return OWN(order)(left[at], right[at]);
  return 0;
}

CHAR *STR(chr)(const CHAR *string, SOUGHT sought) {
  CHAR *found = OWN(find_or_end)(string, sought);
  return *found == (CHAR)sought ? found : NULL;
}

CHAR *STR(chrnul)(const CHAR *string, SOUGHT sought) { return OWN(find_or_end)(string, sought); }

CHAR *STR(rchr)(const CHAR *string, SOUGHT sought) {
  const CHAR *found = NULL;
  for (size_t at = 0;; ++at) {
    if (string[at] == (CHAR)sought)
      found = string + at;
    if (!string[at])
      return (CHAR *)found;
  }
}

size_t STR(spn)(const CHAR *string, const CHAR *set) { return OWN(span)(string, set, true); }
size_t STR(cspn)(const CHAR *string, const CHAR *set) { return OWN(span)(string, set, false); }

CHAR *STR(pbrk)(const CHAR *string, const CHAR *set) {
  string += OWN(span)(string, set, false);
  return *string ? (CHAR *)string : NULL;
}

CHAR *STR(str)(const CHAR *text, const CHAR *part) {
  for (size_t start = 0;; ++start) {
    size_t at = 0;
    while (part[at] && text[start + at] == part[at])
      ++at;
    if (!part[at])
      return (CHAR *)text + start;
    if (!text[start + at])
      return NULL;
  }
}

CHAR *MEM(cpy)(CHAR *to, const CHAR *from, size_t count) {
  return __builtin_memcpy(to, from, count * sizeof(CHAR));
}

CHAR *MEM(move)(CHAR *to, const CHAR *from, size_t count) {
  return __builtin_memmove(to, from, count * sizeof(CHAR));
}

/// Unlike the search functions, this may read all of both objects whatever they hold.
int MEM(cmp)(const CHAR *left, const CHAR *right, size_t count) {
  require_readable(left, count * sizeof(CHAR));
  require_readable(right, count * sizeof(CHAR));
  for (size_t at = 0; at < count; ++at)
    if (left[at] != right[at])
      return OWN(order)(left[at], right[at]);
  return 0;
}

CHAR *MEM(chr)(const CHAR *characters, SOUGHT sought, size_t count) {
  for (size_t at = 0; at < count; ++at)
    if (characters[at] == (CHAR)sought)
      return (CHAR *)characters + at;
  return NULL;
}

#undef CHAR
#undef ORDERED
#undef SOUGHT
#undef STR
#undef MEM
#undef OWN
