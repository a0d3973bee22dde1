// What V8 adds to the language's own objects.

interface CallSite {
  getFileName(): string | undefined;
  getScriptNameOrSourceURL(): string | undefined;
  getLineNumber(): number | null;
  getColumnNumber(): number | null;
  getEnclosingLineNumber(): number | null;
  getEnclosingColumnNumber(): number | null;
  getFunctionName(): string | null;
  getMethodName(): string | null;
  getTypeName(): string | null;
  getEvalOrigin(): string | undefined;
  isAsync(): boolean;
  isConstructor(): boolean;
  isEval(): boolean;
  isNative(): boolean;
  isToplevel(): boolean;
  toString(): string;
}

interface ErrorConstructor {
  stackTraceLimit: number;
  captureStackTrace(target: object, above?: object): void;
  prepareStackTrace?: (error: Error, sites: CallSite[]) => unknown;
}
