const browser = `AbortController atob Blob cancelAnimationFrame clearInterval clearTimeout customElements
  DecompressionStream document Event getComputedStyle history HTMLElement location matchMedia
  MutationObserver performance requestAnimationFrame ResizeObserver Response setInterval setTimeout window`;
const rules = `array-callback-return constructor-super eqeqeq no-const-assign no-constant-condition
  no-dupe-class-members no-dupe-keys no-eval no-fallthrough no-implied-eval no-redeclare no-self-assign
  no-undef no-unreachable no-unsafe-negation no-unsafe-optional-chaining no-unused-vars no-var
  prefer-const use-isnan valid-typeof`;
const each = (names, value) => Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

export default [{ languageOptions: { globals: each(browser, "readonly") }, rules: each(rules, "error") }];
