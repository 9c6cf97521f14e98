// Every page works as plain forms. These modules only make it quicker.

import "./saving.js";
import "./search.js";
import "./stars.js";
