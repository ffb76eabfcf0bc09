// First, so that the viewer's styles come after the page's.
import { mount } from '../mount';
import { connect, useTranscript } from './store';
import { Viewer } from './Viewer';

connect((slices) => useTranscript.setState(slices));
mount(<Viewer />);
