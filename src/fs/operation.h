// One row gives an operation both its forms. Called with a callback after its arguments, it becomes a job of
// the files lane; without one, it runs at once and returns or throws.
#pragma once

#include "fs/convert.h"
#include "loop/job.h"

namespace eddy::fs {

template <auto Function>
void invokeOperation(const bind::CallInfo& info) {
  constexpr int kCallbackIndex = bind::Signature<decltype(Function)>::Parameters::kTypes.size();
  if (info[kCallbackIndex]->IsUndefined()) return bind::invoke<Function>(info);
  bind::invokeJob<Function, Lane::kFiles, "FSREQCALLBACK">(info);
}

template <auto Function>
struct OperationTypes {
  using S = bind::Signature<decltype(Function)>;
  static constexpr TsType kDone{.pattern = "((error: Error | null, value: %) => void) | undefined",
                                .parts = kTypesOf<typename S::Return>,
                                .optional = true};
  static constexpr auto kParameters =
      std::apply([](auto... types) { return std::array{types..., &kDone}; }, S::Parameters::kTypes);
};

template <auto Function>
consteval bind::Member operation(const char* signature) {
  bind::Member row = bind::function<Function>(signature);
  row.callback = invokeOperation<Function>;
  row.parameters = OperationTypes<Function>::kParameters;
  return row;
}

}  // namespace eddy::fs
