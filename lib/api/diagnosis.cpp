#include "api/internals.h"

namespace posebake::v1 {

struct Diagnosis::Data {
  Diagnostic parts;
  std::string text;
};

namespace {

Diagnosis made_public(const Diagnostic& parts, const char* label) {
  return Diagnosis(std::make_shared<const Diagnosis::Data>(Diagnosis::Data{parts, parts.render(label)}));
}

}  // namespace

PublicWarnings::PublicWarnings(const Warnings& warnings) {
  for (const Diagnostic& warning : warnings)
    messages.push_back(diagnoses.emplace_back(made_public(warning, "warning")).text());
}

void throw_public(const posebake::Error& error) {
  throw DiagnosedError(made_public(error.diagnostic(), "error"), static_cast<int>(error.fault()));
}

const char* version() noexcept { return POSEBAKE_VERSION; }

Error::Error(const std::string& message, int exit_status) : std::runtime_error(message), exit_status_(exit_status) {}

int Error::exit_status() const noexcept { return exit_status_; }

DiagnosedError::DiagnosedError(const Diagnosis& diagnosis, int exit_status)
    : Error(diagnosis.text(), exit_status), diagnosis_(diagnosis) {}

const Diagnosis& DiagnosedError::diagnosis() const noexcept { return diagnosis_; }

Diagnosis::Diagnosis(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

const std::string& Diagnosis::text() const { return data_->text; }
std::string_view Diagnosis::code() const { return data_->parts.code; }
int Diagnosis::line() const { return data_->parts.place.line; }
int Diagnosis::column() const { return data_->parts.place.column; }
const std::string& Diagnosis::cause() const { return data_->parts.message; }
const std::string& Diagnosis::remedy() const { return data_->parts.remedy; }

std::string_view Diagnosis::file() const {
  const Place& place = data_->parts.place;
  return place.file ? std::string_view(place.file->name) : std::string_view();
}

}  // namespace posebake::v1
