export { default } from "../dist/plugin/index.js";
