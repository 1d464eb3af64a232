#include "Manifest.h"

using namespace llvm;

namespace vouch::hardware {

Manifest readManifest(const json::Object &Encoded) {
  Manifest Result;
  for (const json::Value &File : *Encoded.getArray("files"))
    Result.Files.emplace_back(*File.getAsString());
  auto NoteOf = [&](const json::Object &Remark) {
    Note Decoded{{}, Remark.getString("text")->str()};
    if (int64_t File = *Remark.getInteger("file"); File >= 0)
      Decoded.Position = {Result.Files[File], static_cast<unsigned>(*Remark.getInteger("line")),
                          static_cast<unsigned>(*Remark.getInteger("column"))};
    return Decoded;
  };
  auto NotesOf = [&](StringRef Key) {
    std::vector<Note> Notes;
    for (const json::Value &Each : *Encoded.getArray(Key))
      Notes.push_back(NoteOf(*Each.getAsObject()));
    return Notes;
  };
  Result.Errors = NotesOf("errors");
  Result.Breaches = NotesOf("breaches");
  Result.Unsupported = NotesOf("unsupported");
  Result.Warnings = NotesOf("warnings");
  for (const auto &[Position, Kind] : NotesOf("elements"))
    Result.Elements.push_back(
        {Kind == "condition" ? Element::Type::Condition : Element::Type::Assignment, 0, Position});
  Result.Top = *Encoded.getString("top");
  Result.Instances = *Encoded.getInteger("instances");
  Result.HasBind = *Encoded.getBoolean("bind");
  for (const json::Value &Each : *Encoded.getArray("assertions")) {
    const json::Object &Fields = *Each.getAsObject();
    SourceAssertion &New = Result.Assertions.emplace_back();
    if (StringRef Kind = *Fields.getString("kind"); Kind != "assert")
      New.Kind = Kind == "assume" ? SourceAssertion::Role::Assume : SourceAssertion::Role::Cover;
    New.Label = *Fields.getString("label");
    New.Source = NoteOf(*Fields.getObject("source"));
    New.IsConcurrent = *Fields.getBoolean("concurrent");
    New.IsInitial = *Fields.getBoolean("initial");
    New.Tree = *Fields.get("tree");
    New.Required = *Fields.getInteger("required");
    if (const json::Object *Form = Fields.getObject("unsupported"))
      New.Unsupported = NoteOf(*Form);
  }
  return Result;
}

} // namespace vouch::hardware
