// First, so that the features' styles come after the page's.
import { mount } from './mount';
import { App } from './App';
import { connect } from './bridge';
import { usePage } from './store';

connect((slices) => usePage.setState(slices));
mount(<App />);
setInterval(() => usePage.setState({ now: Date.now() }), 1000);
