const never = (_value: unknown): boolean => false;

/** The file that defines each class sets its members here. Until that file loads, no instance can exist. */
export const brands = {
  isKeyObject: never,
  isCryptoKey: never,
};
