#pragma once

namespace vouch {

/// The `vouch` command. Returns its exit code, with all output flushed.
int runVouch(int ArgumentCount, char **Arguments);

} // namespace vouch
