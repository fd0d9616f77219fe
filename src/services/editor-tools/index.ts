export { registerEditorTools } from './register-editor-tools';
