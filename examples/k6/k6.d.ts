// What k6 gives a script. Install @types/k6 in place of this file for the full types.
declare module "k6";
declare module "k6/*";
declare const __ENV: Record<string, string | undefined>;
