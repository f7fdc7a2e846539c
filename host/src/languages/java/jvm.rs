//! A JVM inside this process, by the Java Native Interface.

use jni_sys::{
    JNI_OK, JNI_VERSION_10, JNIEnv, JNINativeMethod, JavaVM, JavaVMInitArgs, JavaVMOption,
    jbyteArray, jclass, jint, jmethodID, jobject, jvalue,
};
use std::ffi::{CStr, CString, c_void};
use std::path::Path;
use std::ptr::null_mut;

/// One thread's way into the JVM.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Env(*mut JNIEnv);

/// Calls one of the interface's functions. Every object that is given to one is null, or came from this JVM and has not
/// been released.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        // SAFETY: the JVM gave this thread its `Env`, and lasts as long as the process.
        unsafe { ((**$env.0).v1_2.$function)($env.0 $(, $argument)*) }
    };
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object(jobject);

/// A static one that returns bytes.
#[derive(Clone, Copy)]
pub struct Method(jclass, jmethodID);

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Boolean(bool),
    Int(u32),
    Long(u64),
    /// As an argument, none are passed as null.
    Bytes(&'a [u8]),
}

impl Object {
    pub const NULL: Self = Self(null_mut());
}

impl Env {
    /// A process can do this once.
    pub fn start(library: &Path, options: &[String]) -> Result<Self, String> {
        type Create = unsafe extern "system" fn(
            *mut *mut JavaVM,
            *mut *mut JNIEnv,
            *mut JavaVMInitArgs,
        ) -> jint;
        let texts = Vec::from_iter(
            options
                .iter()
                .filter_map(|option| CString::new(&**option).ok()),
        );
        let option = |text: &CString| JavaVMOption {
            optionString: text.as_ptr().cast_mut(),
            extraInfo: null_mut(),
        };
        let mut options = Vec::from_iter(texts.iter().map(option));
        let mut arguments = JavaVMInitArgs {
            version: JNI_VERSION_10,
            nOptions: options.len() as jint,
            options: options.as_mut_ptr(),
            ignoreUnrecognized: false,
        };
        let describe = |error: libloading::Error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
            format!(
                "{} cannot be loaded, as when it is for another kind of CPU: {cause}",
                library.display()
            )
        };
        let (mut machine, mut env) = (null_mut(), null_mut());
        // SAFETY: this is the user's own JDK, whose function has this type. It is never closed.
        let status = unsafe {
            let jvm = Box::leak(Box::new(
                libloading::Library::new(library).map_err(describe)?,
            ));
            let create = jvm.get::<Create>("JNI_CreateJavaVM").map_err(describe)?;
            create(&raw mut machine, &raw mut env, &raw mut arguments)
        };
        (status == JNI_OK)
            .then_some(Self(env))
            .ok_or_else(|| format!("the JVM did not start (error {status})"))
    }

    /// In the boot loader, where it is not verified.
    pub fn define(self, class: &[u8]) -> Option<Object> {
        let (bytes, length) = (class.as_ptr().cast(), class.len() as jint);
        self.checked(jni!(
            self,
            DefineClass,
            std::ptr::null(),
            null_mut(),
            bytes,
            length
        ))
        .map(Object)
    }

    pub fn class(self, name: &CStr) -> Option<Object> {
        self.checked(jni!(self, FindClass, name.as_ptr()))
            .map(Object)
    }

    pub fn method(self, class: Object, name: &CStr, signature: &CStr) -> Option<Method> {
        let id = jni!(
            self,
            GetStaticMethodID,
            class.0,
            name.as_ptr(),
            signature.as_ptr()
        );
        self.checked(Method(class.0, id))
    }

    /// # Safety
    ///
    /// The function takes an `Env`, an `Object` and then what the signature says.
    pub unsafe fn bind(
        self,
        class: Object,
        name: &CStr,
        signature: &CStr,
        function: *mut c_void,
    ) -> Option<()> {
        let native = JNINativeMethod {
            name: name.as_ptr().cast_mut(),
            signature: signature.as_ptr().cast_mut(),
            fnPtr: function,
        };
        jni!(self, RegisterNatives, class.0, &raw const native, 1);
        self.checked(())
    }

    /// Leaves what it returns in `into`. `None` if it threw. The arguments must fit its signature.
    pub fn call<const N: usize>(
        self,
        method: Method,
        arguments: [Value; N],
        into: &mut Vec<u8>,
    ) -> Option<()> {
        let raw = arguments.map(|argument| match argument {
            Value::Boolean(value) => jvalue { z: value },
            Value::Int(value) => jvalue { i: value as i32 },
            Value::Long(value) => jvalue { j: value as i64 },
            Value::Bytes([]) => jvalue { l: null_mut() },
            Value::Bytes(bytes) => jvalue {
                l: self.array(bytes).0,
            },
        });
        self.checked(())?;
        let returned = self.checked(jni!(
            self,
            CallStaticObjectMethodA,
            method.0,
            method.1,
            raw.as_ptr()
        ))?;
        self.read(Object(returned), into);
        jni!(self, DeleteLocalRef, returned);
        for (argument, raw) in arguments.into_iter().zip(raw) {
            if let Value::Bytes([_, ..]) = argument {
                jni!(self, DeleteLocalRef, raw.l);
            }
        }
        Some(())
    }

    pub fn current_thread(self) -> Option<Object> {
        let method = self.method(
            self.class(c"java/lang/Thread")?,
            c"currentThread",
            c"()Ljava/lang/Thread;",
        )?;
        self.checked(jni!(
            self,
            CallStaticObjectMethodA,
            method.0,
            method.1,
            std::ptr::null()
        ))
        .map(Object)
    }

    /// Sets a field of an object, or with none a static one, however private or final it is. `None` if this JDK has no such field.
    pub fn set(
        self,
        class: Object,
        object: Option<Object>,
        name: &CStr,
        value: Value,
    ) -> Option<()> {
        let kind = match value {
            Value::Boolean(_) => c"Z",
            Value::Int(_) => c"I",
            Value::Long(_) => c"J",
            Value::Bytes(_) => return None,
        };
        let field = self.checked(match object {
            Some(_) => jni!(self, GetFieldID, class.0, name.as_ptr(), kind.as_ptr()),
            None => jni!(
                self,
                GetStaticFieldID,
                class.0,
                name.as_ptr(),
                kind.as_ptr()
            ),
        })?;
        match (object, value) {
            (Some(object), Value::Int(value)) => {
                jni!(self, SetIntField, object.0, field, value as i32)
            }
            (Some(object), Value::Long(value)) => {
                jni!(self, SetLongField, object.0, field, value as i64)
            }
            (None, Value::Boolean(value)) => {
                jni!(self, SetStaticBooleanField, class.0, field, value)
            }
            (None, Value::Int(value)) => {
                jni!(self, SetStaticIntField, class.0, field, value as i32)
            }
            (None, Value::Long(value)) => {
                jni!(self, SetStaticLongField, class.0, field, value as i64)
            }
            _ => return None,
        }
        Some(())
    }

    /// Null, with an exception to come, if the heap is full.
    pub fn array(self, bytes: &[u8]) -> Object {
        let array: jbyteArray = jni!(self, NewByteArray, bytes.len() as jint);
        if !array.is_null() {
            jni!(
                self,
                SetByteArrayRegion,
                array,
                0,
                bytes.len() as jint,
                bytes.as_ptr().cast()
            );
        }
        Object(array)
    }

    /// Puts the contents of an array of bytes in `into`.
    pub fn read(self, array: Object, into: &mut Vec<u8>) {
        into.clear();
        if !array.0.is_null() {
            let length = jni!(self, GetArrayLength, array.0);
            into.resize(length as usize, 0);
            jni!(
                self,
                GetByteArrayRegion,
                array.0,
                0,
                length,
                into.as_mut_ptr().cast()
            );
        }
    }

    pub fn bytes(self, array: Object) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.read(array, &mut bytes);
        bytes
    }

    /// `None` if the last function threw, which is then forgotten.
    fn checked<T>(self, value: T) -> Option<T> {
        if !jni!(self, ExceptionCheck) {
            return Some(value);
        }
        jni!(self, ExceptionClear);
        None
    }
}
